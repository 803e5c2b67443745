import { once } from "node:events";
import { mkdir, open, readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectOllama } from "./client";
import { spawnTethered, type Tethered } from "./programs";
import { type Env, setting, type Setup } from "./setup";
import { SetupError } from "./setup-error";

export const START_TIMEOUT_MS = 60_000;
const ANSWER_TIMEOUT_MS = 5000;
const MAX_LOG_BYTES = 5_000_000;

export interface Program {
  path: string;
  origin: "PATH" | "own";
}

/** An Ollama that answered. */
export interface Server {
  url: string;
  version: string;
  origin: "OLLAMA_HOST" | "default address" | Program["origin"];
  /** Where it keeps models. Known only when Belay started it. */
  store?: string;
  /** Present only when Belay started it. */
  process?: Tethered;
}

export async function askVersion(
  url: string,
  signal: AbortSignal,
  timeoutMs: number = ANSWER_TIMEOUT_MS,
): Promise<string> {
  const answer = await connectOllama(url, signal, timeoutMs)
    .version()
    .catch((error: unknown) => {
      if (!(error instanceof SyntaxError)) throw error;
    });
  if (typeof answer?.version !== "string") throw new Error("what answers there is not Ollama");
  return answer.version;
}

/** Patient, because a busy server is slow to answer, and restarting it would end its work. */
export function stillAnswers({ url }: Server, signal: AbortSignal): Promise<boolean> {
  return askVersion(url, signal, START_TIMEOUT_MS).then(
    () => true,
    () => false,
  );
}

/** Starts Ollama on a free loopback port and waits until it answers. */
export async function startServer(
  program: Program,
  setup: Setup,
  signal: AbortSignal,
): Promise<Server> {
  const { paths } = setup;
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = serverEnv(program, setup, url);
  await mkdir(paths.root, { recursive: true, mode: 0o700 });
  const log = await open(paths.log, "a", 0o600);
  if ((await log.stat()).size > MAX_LOG_BYTES) await log.truncate();
  const process = spawnTethered([program.path, "serve"], env, log.fd);
  await log.close();

  let ending: string | undefined;
  void process.ended.then((how) => (ending = how));
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (ending === undefined && !signal.aborted && Date.now() < deadline) {
    const version = await askVersion(url, signal).catch(() => sleep(50));
    if (version) return { url, version, origin: program.origin, store: env.OLLAMA_MODELS, process };
  }

  const cause = ending ? `${ending}: ${await lastLine(paths.log)}` : "no answer in time";
  await process.stop();
  throw new SetupError(
    `Ollama (${program.path}) did not start (${cause}).`,
    program.origin === "own"
      ? `See ${paths.log}. To install it afresh, delete ${paths.program}.`
      : `See ${paths.log}. Repair it, or set OLLAMA_HOST to an Ollama that is running.`,
  );
}

function serverEnv({ origin }: Program, { env, paths }: Setup, url: string): Env {
  const home = origin === "own" ? paths.root : (env.HOME ?? homedir());
  // The user's own Ollama keeps its usual store, so that models already pulled are found.
  const usualStore = setting(env, "OLLAMA_MODELS") ?? join(home, ".ollama", "models");
  return {
    ...env,
    HOME: home,
    OLLAMA_HOST: url,
    OLLAMA_MODELS: origin === "own" ? paths.store : usualStore,
    OLLAMA_NO_CLOUD: "1",
    // Pruning at start would wreck a download that another server has under way in this store.
    OLLAMA_NOPRUNE: "1",
  };
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

async function lastLine(file: string): Promise<string> {
  const log = (await readFile(file, "utf8")).trimEnd();
  return log.slice(log.lastIndexOf("\n") + 1).slice(0, 300) || "it printed nothing";
}
