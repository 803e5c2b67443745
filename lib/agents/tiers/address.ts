import { BelayError } from "@/lib/base";
import { isLoopback } from "@/lib/platform/models";
import { ANTHROPIC_URL } from "@/lib/team/settings";

/** Private IPv4 ranges, and names that no public DNS serves. */
const PRIVATE =
  /^(10(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|[\w-]+|.*\.(local|internal|lan))$/;

/** An address in any of the forms that providers print, as the base that each client adds to. */
export function toBaseUrl(provider: "anthropic" | "openai", address: string | null): string {
  if (address === null && provider === "anthropic") return ANTHROPIC_URL;
  const url = URL.parse(address ?? "");
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new BelayError("invalid", "The address must start with https:// or http://.");
  }
  if (url.username || url.password || url.search) {
    const message = "The address is shown and recorded, so it cannot hold a login or a query.";
    throw new BelayError("invalid", message);
  }
  if (url.protocol === "http:" && !isLoopback(url.href) && !PRIVATE.test(url.hostname)) {
    const message = `Use https:// for ${url.hostname}, or the rules and the key travel unencrypted.`;
    throw new BelayError("invalid", message);
  }
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|messages)$/, "");
  return url.origin + (provider === "anthropic" ? path.replace(/\/v1$/, "") : path || "/v1");
}
