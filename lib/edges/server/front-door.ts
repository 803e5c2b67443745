// What every request meets before it reaches a page.
import { randomBytes } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { CLIENT_ADDRESS_HEADER, PATH_HEADER } from "@/lib/team/auth";

/** Why a request is refused, or null when it may pass. */
export function findRefusal(
  method: string,
  headers: IncomingHttpHeaders,
  publicUrl: string,
): string | null {
  const asked = URL.parse(`http://${headers.host}`);
  // Any other name could be a stranger's, pointed at this machine to share its origin.
  const name = asked?.hostname.replace(/^\[|\]$/g, "") ?? "";
  if (!isIP(name) && name !== "localhost" && name !== new URL(publicUrl).hostname) {
    return `Belay does not answer to this name. Use ${publicUrl}, or start it with --public-url.`;
  }

  const { origin, "sec-fetch-site": site = "none", "sec-fetch-mode": mode } = headers;
  const isRead = method === "GET" || method === "HEAD";
  const isOwn = origin === publicUrl || origin === asked?.origin;
  const followsLink = isRead && mode === "navigate";
  const isForeign = site !== "none" && site !== "same-origin" && !followsLink;
  if (isForeign || (origin === undefined ? !isRead : !isOwn)) {
    return `Belay refuses requests from another origin. Open it at ${publicUrl}.`;
  }
  return null;
}

/** Sets the headers that the pages rely on, for a request that has passed. */
export function admit(request: IncomingMessage, response: ServerResponse, publicUrl: string): void {
  const { headers } = request;
  headers[CLIENT_ADDRESS_HEADER] = clientOf(request, publicUrl);
  headers[PATH_HEADER] = request.url;
  // Next repeats the origin check against this header, which a proxy may have left out.
  headers["x-forwarded-host"] = headers.origin ? new URL(headers.origin).host : headers.host;

  const nonce = randomBytes(16).toString("base64");
  const reloading = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  const policy =
    `default-src 'self'; script-src 'self' 'nonce-${nonce}'${reloading}; ` +
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
  // Next takes the nonce for its scripts from the request's header.
  headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("referrer-policy", "same-origin");
}

/**
 * Belay speaks no TLS, so an https address means a proxy. One on this machine is believed about
 * whom it serves, or else all its users would share one limit on sign-ins.
 */
export function clientOf(
  { socket, headers }: IncomingMessage,
  publicUrl: string,
): string | undefined {
  const isProxied =
    publicUrl.startsWith("https:") && /^(::ffff:)?127\.|^::1$/.test(socket.remoteAddress ?? "");
  // The last is the proxy's own word. The client may have written those before it.
  const forwarded = String(headers["x-forwarded-for"]).split(",").at(-1)?.trim() ?? "";
  return isProxied && isIP(forwarded) ? forwarded : socket.remoteAddress;
}
