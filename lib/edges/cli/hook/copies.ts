import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { BelayError, DAY_MS, formatBytes, sha256 } from "@/lib/base";
import type { Assessment } from "@/lib/engine/guard";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { findLosses } from "@/lib/operations/undo";
import { keepAside, localFiles } from "@/lib/platform/machines";
import { copyFolder, readCopyNote, writeCopyNote } from "./copy-notes";
import { statePath } from "./state";

/** An agent waits for the copy, and its client gives a hook only so long. */
const LIMITS = { bytes: 1e9, ms: 8000 };

/** Keeps what the call would destroy, on this machine, for a day. Throws if it cannot. */
export async function keepCopy(
  id: string,
  { label, cwd }: { label: string; cwd: string },
  assessment: Assessment,
): Promise<void> {
  for (const kind of ["undo", "tickets", "glass"]) sweep(statePath(kind));
  const losses = findLosses(assessment);
  if (!losses) return;
  const bytes = losses.files.reduce((sum, file) => sum + file.bytes, 0);
  if (bytes > LIMITS.bytes)
    throw new BelayError("too_large", `It destroys over ${formatBytes(LIMITS.bytes)}.`);
  // Gemini CLI gives calls no id, so a command that is run again comes with the same one.
  const earlier = readCopyNote(id);
  if (earlier)
    renameSync(copyFolder(id), copyFolder(sha256(`${id} ${earlier.keptMs}`).slice(0, id.length)));
  const atRisk = { ...losses, files: losses.files.map(({ path }) => path) };
  const kept = await keepAside(localFiles, copyFolder(id), atRisk, AbortSignal.timeout(LIMITS.ms));
  const shown = maskText(label, maskCommand(label).secrets);
  const note = { label: shown, cwd, files: losses.files.length, bytes, keptMs: Date.now(), kept };
  if (!writeCopyNote(id, note)) throw new BelayError("unavailable", "Its list cannot be written.");
}

function sweep(folder: string): void {
  for (const path of existsSync(folder) ? readdirSync(folder).map((it) => join(folder, it)) : []) {
    const modifiedMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - modifiedMs > DAY_MS) rmSync(path, { recursive: true, force: true });
  }
}
