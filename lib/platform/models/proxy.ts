// The way out to hosted models and downloads. Node 20's own `fetch` knows no proxy.
import type * as Undici from "undici";
import { BelayError } from "@/lib/base";
import { isLoopback } from "./address";

/** Callers set their own limits. The usual 300 s is too short for a CPU to read a long prompt. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

/** `fetch`, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY give. Loopback is always direct. */
export const fetchOutside: typeof fetch = async (input, init) => {
  // Loaded on first use, as it would add to every start. Bundled, it has only a default export.
  const undici = (await import("undici")).default as unknown as typeof Undici;
  const direct = new undici.Agent(PATIENT);
  let proxied: Undici.Dispatcher | undefined;
  // The route is chosen for each request, as a redirect can lead to loopback or away from it.
  const dispatcher = direct.compose((dispatch) => (request, handler) => {
    if (isLoopback(String(request.origin))) return dispatch(request, handler);
    proxied ??= new undici.EnvHttpProxyAgent({
      ...PATIENT,
      httpProxy: readProxy("HTTP_PROXY"),
      httpsProxy: readProxy("HTTPS_PROXY"),
      // Most proxies tunnel only to port 443, so plain HTTP is handed to them as it is.
      proxyTunnel: false,
    });
    return proxied.dispatch(request, handler);
  });
  try {
    // undici's types and those of Node's own copy of it differ only in name.
    return (await undici.fetch(input as never, { ...init, dispatcher } as never)) as never;
  } finally {
    // Each closes once the body has been read, so no connection outlives its server.
    void Promise.allSettled([direct.close(), proxied?.close()]);
  }
};

/** As curl reads it: the lower-case name wins, and the scheme may be left out. */
function readProxy(name: "HTTP_PROXY" | "HTTPS_PROXY"): string {
  const value = (process.env[name.toLowerCase()] || process.env[name] || "").trim();
  if (value === "") return "";
  const url = URL.parse(value.includes("://") ? value : `http://${value}`);
  if (url && /^https?:$/.test(url.protocol)) return url.href;
  // The value is not repeated, as it may hold a password.
  throw new BelayError(
    "invalid",
    `${name} is not an address such as http://proxy.example.com:3128`,
  );
}
