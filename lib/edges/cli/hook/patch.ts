// Reads the patches of Codex's `apply_patch` tool.
import { BelayError } from "@/lib/base";
import type { Edit } from "./actions";

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/;

/** `at` makes a path absolute. */
export function readPatch(text: string, at: (path: string) => string): Edit[] {
  const edits: Edit[] = [];
  for (const line of text.split(/\r?\n/)) {
    // Codex trims a line before it looks for a header, so one that is indented counts too.
    const [, header, name = ""] = HEADER.exec(line.trim()) ?? [];
    const [path, current] = [at(name), edits.findLast((it) => it.patch)];
    if (header === "Delete File") edits.push({ does: "delete", path });
    else if (header === "Move to" && current)
      edits.push({ does: "move", path: current.path, to: path });
    // A file that is added takes the place of any that is there, and is empty until a line says more.
    else if (header)
      edits.push({ does: header === "Add File" ? "empty" : "write", path, patch: [] });
    else if (current && /^[-+ ]/.test(line)) {
      current.patch?.push(line);
      if (/^\+\s*\S/.test(line)) current.does = "write";
    }
  }
  if (edits.length > 0) return edits;
  throw new BelayError("invalid", "The patch names no file.");
}
