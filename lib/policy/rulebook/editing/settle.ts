import { z } from "zod";
import { BelayError, parseInput, rowId, sha256 } from "@/lib/base";
import {
  consequenceOf,
  draftStatements,
  type OpenPassage,
  openPassagesOf,
  type Passage,
  type Source,
  withRemark,
  withStatements,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { type Actor, requireRole } from "@/lib/team/auth";
import { fileInput, openForEdit, saveDraft } from "../save";
import type { VersionRef } from "../state";
import { openDraft } from "./draft";
import type { Inspection } from "./inspect";

const settleInput = fileInput.extend({
  line: rowId,
  digest: z.string("The passage's digest is missing."),
  /** The statements to add. With none, the passage is marked as a remark, not a rule. */
  statements: z
    .string()
    .trim()
    .min(1, "Write a statement.")
    .max(4000, "Write at most 4,000 characters.")
    .optional(),
});

/** A passage that Belay could not turn into constraints, masked for a page. */
export interface ShownPassage extends Source, Pick<OpenPassage, "text" | "isPressing"> {
  /** A digest of its text, to find it on disk even if its line has moved. */
  digest: string;
  consequence: string;
  /** The statements that it probably means. */
  draft: string;
  /** The version that settles it, and waits for an admin. */
  settledIn?: VersionRef;
}

export function showPassage(
  open: OpenPassage,
  { pending, openInPending }: Inspection,
): ShownPassage {
  const { file, line, text, isPressing, passage } = open;
  const isSettled = pending && !openInPending?.has(passage.text);
  return {
    ...{ file, line, isPressing, text: maskText(text), digest: sha256(passage.text) },
    consequence: maskText(consequenceOf(open)),
    draft: maskText(draftStatements(open)),
    settledIn: isSettled ? { id: pending.id, number: pending.number } : undefined,
  };
}

/** Adds statements or a remark to the file. That restores permissions, so an admin must accept. */
export async function settlePassage(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { hostId, file, line, digest, statements } = parseInput(settleInput, input);
  const { text, digest: baseDigest } = await openForEdit(ctx, actor, { hostId, file });
  const compile = await openDraft(ctx, { hostId, file, text });
  const [open] = openPassagesOf(await compile(text))
    .filter((it) => it.file === file && sha256(it.passage.text) === digest)
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
  if (!open) {
    const remedy = "Look at the newest version under History.";
    throw new BelayError("conflict", `On disk this passage has been changed or settled. ${remedy}`);
  }
  const passagesOf = async (draft: string): Promise<Passage[]> => (await compile(draft)).passages;
  const settled = statements
    ? await withStatements({ file, text }, open, statements, passagesOf)
    : withRemark(text, open.passage);
  await saveDraft(ctx, actor, { hostId, file, text: settled, baseDigest });
}
