// Shows the lines that an agent's edit tool would change.
import { z } from "zod";
import { relativeTo } from "@/lib/engine/guard";
import { isSecretPath } from "@/lib/engine/shell";
import { type Hunk, hunksOf } from "@/lib/policy/rulebook";
import type { Preview, PreviewRequest } from "./preview";
import { permissionToRead } from "./readable";
import { fileDiff } from "./rehearsal/diffs";

/** A file's text before and after. Or, where the tool gives only a patch, its lines after their signs. */
export type TextEdit = { path: string } & ({ before: string; after: string } | { patch: string[] });

const MAX_FILES = 20;
export const MAX_LINES = 500;

const schema = z
  .object({ diffs: z.array(fileDiff), isPartial: z.boolean() })
  .describe("For an agent's edit tool: what it would change.");

/** The approval is bound to the tool's whole input, so this needs no digest of its own. */
export const editPreview: Preview<typeof schema> = {
  schema,
  async ask({ edits, host, mask, check }) {
    if (!edits) return undefined;
    const first = edits.filter(({ path }) => !isSecretPath(path)).slice(0, MAX_FILES);
    const mayRead = await Promise.all(first.map(({ path }) => path).map(permissionToRead(check)));
    const all = first
      .filter((_, index) => mayRead[index])
      .map((it) => ({ path: mask(relativeTo(host.cwd)(it.path)), hunks: hunksIn(it, mask) }));
    const diffs = all.map(({ path, hunks }) => ({ path, hunks: firstLines(hunks) }));
    const isPartial = all.length < edits.length || JSON.stringify(diffs) !== JSON.stringify(all);
    return { shown: { diffs, isPartial } };
  },
  describeDrift: () => "it now makes another edit",
};

function hunksIn(edit: TextEdit, mask: PreviewRequest["mask"]): Hunk[] {
  if ("before" in edit) return hunksOf(mask(edit.before), mask(edit.after));
  const without = (sign: string): string =>
    mask(edit.patch.flatMap((line) => (line[0] === sign ? [] : `${line.slice(1)}\n`)).join(""));
  // A patch does not say where in the file its lines are.
  return hunksOf(without("+"), without("-")).map((it) => ({ ...it, oldStart: 0, newStart: 0 }));
}

export function firstLines(hunks: Hunk[]): Hunk[] {
  let left = MAX_LINES;
  return hunks.flatMap((hunk) => {
    const lines = hunk.lines.slice(0, Math.max(left, 0));
    left -= lines.length;
    return lines.length > 0 ? { ...hunk, lines } : [];
  });
}
