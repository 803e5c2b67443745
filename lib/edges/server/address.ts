import { isIP } from "node:net";
import { hostname } from "node:os";
import { BelayError } from "@/lib/base";

/** The origin for links: the one given, or else the address that Belay listens on. */
export function toPublicUrl(given: string | undefined, host: string, port: number): string {
  if (given === undefined) {
    const name = host === "0.0.0.0" || host === "::" ? hostname() : host;
    return new URL(`http://${isIP(name) === 6 ? `[${name}]` : name}:${port}`).origin;
  }
  const url = URL.parse(given.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new BelayError(
      "invalid",
      `--public-url needs a scheme and a host with no path, such as https://belay.example.com, not "${given}".`,
    );
  }
  return url.origin;
}
