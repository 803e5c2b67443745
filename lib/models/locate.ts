import { parseOllamaHost, withoutLogin } from "./address";
import { reasonOf } from "./client";
import { findOwnProgram } from "./install/install-ollama";
import { findOnPath } from "./programs";
import { askVersion, type Server, startServer } from "./server";
import { setting, type Setup } from "./setup";
import { SetupError } from "./setup-error";

/** Finds a running Ollama, or starts an installed one. Undefined when there is none. */
export async function locateServer(setup: Setup, signal: AbortSignal): Promise<Server | undefined> {
  const host = setting(setup.env, "OLLAMA_HOST");
  if (host !== undefined) return namedServer(parseOllamaHost(host), signal);

  const url = setup.addresses.defaultOllama;
  const version = await askVersion(url, signal).catch(() => undefined);
  if (version !== undefined) return { url, version, origin: "default address" };

  const path = findOnPath("ollama", setup.env);
  const program = path ? { path, origin: "PATH" as const } : findOwnProgram(setup);
  return program && startServer(program, setup, signal);
}

async function namedServer(url: string, signal: AbortSignal): Promise<Server> {
  try {
    return { url, version: await askVersion(url, signal), origin: "OLLAMA_HOST" };
  } catch (error) {
    throw new SetupError(
      `Ollama does not answer at ${withoutLogin(url)}, which OLLAMA_HOST names (${reasonOf(error)}).`,
      "Start Ollama there, correct OLLAMA_HOST, or unset it to let Belay run Ollama itself.",
    );
  }
}

/** Older versions ignore `truncate: false` and cut a long prompt without a word. */
const OLDEST_VERSION = "0.12.6";

export function requireSupported({ url, version }: Server): void {
  const builtFromSource = version === "0.0.0";
  if (builtFromSource || version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) >= 0)
    return;
  throw new SetupError(
    `Ollama ${version} at ${withoutLogin(url)} is too old: it cuts long prompts without saying so.`,
    `Upgrade it to ${OLDEST_VERSION} or later.`,
  );
}
