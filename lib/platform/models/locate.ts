import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { parseOllamaHost, withoutLogin } from "./address";
import { reasonOf } from "./client";
import { findOwnProgram } from "./install/install-ollama";
import { findOnPath } from "./programs";
import { askVersion, type Server, START_TIMEOUT_MS, startServer } from "./server";
import { setting, type Setup } from "./setup";
import { SetupError } from "./setup-error";

const RETRY_MS = 500;

/** Finds a running Ollama, or starts an installed one. Undefined when there is none. */
export async function locateServer(setup: Setup, signal: AbortSignal): Promise<Server | undefined> {
  const host = setting(setup.env, "OLLAMA_HOST");
  if (host !== undefined) return namedServer(parseOllamaHost(host), signal);

  const running = await defaultServer(setup, signal);
  if (running) return running;

  const path = findOnPath("ollama", setup.env);
  const program = path ? { path, origin: "PATH" as const } : findOwnProgram(setup);
  if (!program) return undefined;
  return (await awaitService(setup, signal)) ?? startServer(program, setup, signal);
}

/**
 * One that is slow is still there. A second would run as Belay's user, whose store lacks the models
 * that a system service has.
 */
async function defaultServer(setup: Setup, signal: AbortSignal): Promise<Server | undefined> {
  const url = setup.addresses.defaultOllama;
  const patience = AbortSignal.timeout(START_TIMEOUT_MS);
  try {
    const limited = AbortSignal.any([signal, patience]);
    const version = await askVersion(url, limited, 2 * START_TIMEOUT_MS);
    return { url, version, origin: "default address" };
  } catch {
    if (!patience.aborted) return undefined;
    throw new SetupError(
      `Ollama is listening at ${url}, but has not answered for a minute.`,
      "Wait until it is less busy, restart it, or set OLLAMA_HOST to another.",
    );
  }
}

/** systemd counts Ollama as started before it listens, and pauses between a crash and the restart. */
async function awaitService(setup: Setup, signal: AbortSignal): Promise<Server | undefined> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (Date.now() < deadline && !signal.aborted && (await isServiceUp(setup))) {
    await sleep(RETRY_MS);
    const server = await defaultServer(setup, signal);
    if (server) return server;
  }
  return undefined;
}

function isServiceUp({ env }: Setup): Promise<boolean> {
  const systemctl = findOnPath("systemctl", env);
  return new Promise((resolve) => {
    if (!systemctl) return resolve(false);
    execFile(systemctl, ["is-active", "ollama.service"], { timeout: 5000 }, (_, state) =>
      resolve(/^(active|activating|deactivating|reloading)$/m.test(state)),
    );
  });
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
