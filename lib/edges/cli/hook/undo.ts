import { existsSync, readdirSync } from "node:fs";
import { BelayError, formatBytes, formatUtc, oneLine, plural } from "@/lib/base";
import { reveal } from "@/lib/engine/guard";
import { discardKept, localFiles, putBack } from "@/lib/platform/machines";
import { copyFolder, readCopyNote } from "./copy-notes";
import { statePath } from "./state";

const COMMAND_SHOWN = 80;

/** `belay undo [ID]`. Returns the exit code. */
export async function undo(id: string | undefined): Promise<number> {
  if (id === undefined) return list();
  const note = readCopyNote(id);
  if (!note)
    throw new BelayError("not_found", `There is no copy ${id}. \`belay undo\` lists them.`);
  const endedAt = new Date(note.endedMs ?? note.keptMs);
  const { restored, skipped, setAside, sockets } = await putBack(
    localFiles,
    copyFolder(id),
    note.kept,
    endedAt,
  );
  console.log(`Restored ${plural(restored, "file")}.`);
  for (const path of setAside) console.log(`What was in the way is now ${reveal(path)}.`);
  for (const path of sockets)
    console.log(`The socket ${reveal(path)} comes back only when its program is restarted.`);
  for (const path of skipped) console.log(`${reveal(path)} has changed since, and was left alone.`);
  if (skipped.length === 0) await discardKept(copyFolder(id));
  else console.log("Move that away and restore again: the copy is still kept.");
  return skipped.length === 0 ? 0 : 1;
}

function list(): number {
  const ids = existsSync(statePath("undo")) ? readdirSync(statePath("undo")) : [];
  const notes = ids.flatMap((id) => {
    const note = readCopyNote(id);
    return note ? { ...note, id } : [];
  });
  for (const { id, keptMs, files, bytes, label } of notes.sort((a, b) => a.keptMs - b.keptMs)) {
    const command = reveal(oneLine(label).slice(0, COMMAND_SHOWN));
    console.log(
      `${id}  ${formatUtc(new Date(keptMs))}  ${plural(files, "file")}, ${formatBytes(bytes)}  ${command}`,
    );
  }
  console.log(
    notes.length > 0 ? "Restore one with `belay undo ID`." : "No copy is kept. Each lasts a day.",
  );
  return 0;
}
