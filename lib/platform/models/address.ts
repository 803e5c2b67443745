import { isIPv6 } from "node:net";
import { SetupError } from "./setup-error";

/** A server told to listen everywhere is reached on loopback. */
const WILDCARDS: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

/** Turns any spelling of OLLAMA_HOST that Ollama accepts into a base URL. */
export function parseOllamaHost(value: string): string {
  const [, scheme, login = "", authority = "", path = ""] =
    /^(?:([a-z]+):\/\/)?([^/]*@)?([^/]*)(.*)$/is.exec(value) ?? [];
  let host = isIPv6(authority) ? `[${authority}]` : authority;
  if (host === "" || host.startsWith(":")) host = `127.0.0.1${host}`;
  // With a scheme, the port defaults to that scheme's own.
  if (scheme === undefined && !/:\d+$/.test(host)) host = `${host.replace(/:$/, "")}:11434`;

  const url = URL.parse(`${scheme ?? "http"}://${login}${host}${path}`);
  if (url === null || !["http:", "https:"].includes(url.protocol)) {
    throw new SetupError(
      `OLLAMA_HOST is "${value.replace(login, "")}", which is not an address.`,
      "Set it to one such as 127.0.0.1:11434 or https://ollama.example.com, or unset it.",
    );
  }
  url.hostname = WILDCARDS[url.hostname] ?? url.hostname;
  return url.href.replace(/\/+$/, "");
}

/** For pages and messages, which must not show a password. */
export function withoutLogin(url: string): string {
  return url.replace(/(?<=:\/\/)[^/]*@/, "");
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
