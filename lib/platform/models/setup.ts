import { join, resolve } from "node:path";

export type Env = Record<string, string | undefined>;

/** The places that Belay turns to when nothing else is named. Tests point them at loopback. */
export interface Addresses {
  defaultOllama: string;
  releases: string;
}

/** Everything that finding and installing depend on. */
export interface Setup {
  env: Env;
  addresses: Addresses;
  paths: { root: string; program: string; store: string; downloads: string; log: string };
}

export interface Progress {
  step: string;
  doneBytes?: number;
  totalBytes?: number;
}

/** An install under way. */
export interface InstallJob extends Setup {
  signal: AbortSignal;
  report(progress: Progress): void;
}

/** The version that Belay installs, because it is the one that Belay is tested with. */
const OLLAMA_RELEASE = "0.24.0";

const ADDRESSES: Addresses = {
  defaultOllama: "http://127.0.0.1:11434",
  releases: `https://github.com/ollama/ollama/releases/download/v${OLLAMA_RELEASE}`,
};

export interface SetupOptions {
  dataDir: string;
  env: Env;
  addresses?: Partial<Addresses>;
}

export function createSetup({ dataDir, env, addresses }: SetupOptions): Setup {
  const root = resolve(dataDir, "ollama");
  return {
    env,
    addresses: { ...ADDRESSES, ...addresses },
    paths: {
      root,
      program: join(root, "program"),
      store: join(root, "models"),
      downloads: join(root, "downloads"),
      log: join(root, "ollama.log"),
    },
  };
}

/** Reads a variable as Ollama does: without outer spaces or quotes, and unset when empty. */
export function setting(env: Env, name: string): string | undefined {
  return env[name]?.replace(/^[\s"']+|[\s"']+$/g, "") || undefined;
}
