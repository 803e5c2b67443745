// While the server is out of reach, the person at the keyboard can let one refused call go. That takes a
// write to Belay's data folder, which the guard denies to an agent and the fence hides from its programs.
import { rmSync } from "node:fs";
import { basename } from "node:path";
import { MINUTE_MS, sha256 } from "@/lib/base";
import type { Checked } from "./check-call";
import type { ToolCall } from "./input";
import { readState, statePath, writeState } from "./state";

export interface Glass {
  label: string;
  cwd: string;
  summary: string;
  /** Of the call and of all that it would do. */
  digest: string;
  broken?: { atMs: number; reason: string };
}

export const GLASS_MINUTES = 10;

export function glassPath(id: string): string {
  return statePath("glass", `${basename(id)}.json`);
}

/** Tells the agent what its user can do. Undefined if that cannot be stored. */
export function offerGlass(call: ToolCall, checked: Checked): string | undefined {
  const digest = digestOf(call, checked);
  const glass: Glass = {
    label: call.label,
    cwd: call.cwd,
    summary: checked.assessment.summary,
    digest,
  };
  if (!writeState(glassPath(idOf(digest)), glass)) return undefined;
  return `If it cannot wait, the user can run \`belay break-glass ${idOf(digest)}\` in a terminal of their own. Then make the same call again.`;
}

/** The person's reason, if they have just broken the glass for this very call. It counts once. */
export function takeGlass(call: ToolCall, checked: Checked): string | undefined {
  const digest = digestOf(call, checked);
  const path = glassPath(idOf(digest));
  const glass = readState<Glass>(path);
  if (!glass?.broken || glass.digest !== digest) return undefined;
  // Without `force` this throws for the second of two hooks that came at once.
  rmSync(path);
  return Date.now() - glass.broken.atMs < GLASS_MINUTES * MINUTE_MS
    ? glass.broken.reason
    : undefined;
}

function digestOf({ label, cwd }: ToolCall, { assessment }: Checked): string {
  const { risk, inputsDigest, affected, calls = [] } = assessment;
  const files = affected.map(({ change, path }) => `${change} ${path}`).sort();
  const places = calls.map(({ destinations }) => destinations);
  return sha256(JSON.stringify([label, cwd, risk, inputsDigest, files, places]));
}

function idOf(digest: string): string {
  return digest.slice(0, 8);
}
