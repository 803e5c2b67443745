// What is written down about each undo copy on an agent's machine.
import { basename, join } from "node:path";
import type { KeptFile } from "@/lib/platform/machines";
import { readState, statePath, writeState } from "./state";

export interface CopyNote {
  label: string;
  cwd: string;
  files: number;
  bytes: number;
  keptMs: number;
  /** A file that changed after this is newer than the command's work, and is left alone. */
  endedMs?: number;
  kept: KeptFile[];
}

export function copyFolder(id: string): string {
  return statePath("undo", basename(id));
}

export function readCopyNote(id: string): CopyNote | undefined {
  return readState(join(copyFolder(id), "note.json"));
}

export function writeCopyNote(id: string, note: CopyNote): boolean {
  return writeState(join(copyFolder(id), "note.json"), note);
}

/** Notes that the copy's command has ended. Undefined if it has no copy. */
export function closeCopy(id: string): CopyNote | undefined {
  const note = readCopyNote(id);
  if (note && !note.endedMs) writeCopyNote(id, { ...note, endedMs: Date.now() });
  return note;
}
