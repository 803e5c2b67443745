// What hooks remember between calls. It lies in Belay's data folder, which no agent's tool may touch.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tryJson } from "@/lib/base";
import { findDataDir } from "../data-dir";

export function statePath(...names: string[]): string {
  return join(findDataDir(), "agent", ...names);
}

/** Undefined if it is missing or damaged. */
export function readState<Value>(path: string): Value | undefined {
  try {
    return tryJson(readFileSync(path, "utf8")) as Value | undefined;
  } catch {
    return undefined;
  }
}

/** Other hooks may be reading it, so it is replaced in one step. False where it cannot be, as inside the fence. */
export function writeState(path: string, value: object): boolean {
  const draft = `${path}.${process.pid}.draft`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
    renameSync(draft, path);
    return true;
  } catch {
    return false;
  }
}
