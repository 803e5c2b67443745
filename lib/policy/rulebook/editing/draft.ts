import type { z } from "zod";
import { formatBytes } from "@/lib/base";
import type { Proposal, RuleSet } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { getRuledHost, type Host } from "@/lib/platform/db";
import { type Hunk, hunksOf } from "../diff";
import { lastSeen } from "../in-force";
import { compileDraft, fileInput, requireOwnFile, textInput } from "../save";

/** Below the limit for files, since the editor sends the whole text at each pause in typing. */
const MAX_EDITOR_BYTES = 250_000;

export const draftInput = fileInput.extend({
  text: textInput(
    MAX_EDITOR_BYTES,
    `The editor takes up to ${formatBytes(MAX_EDITOR_BYTES)}. Edit a longer file on disk.`,
  ),
});

/** A change to the editor's text, for a person to accept. */
export interface Offer extends Pick<Proposal, "id" | "title" | "why" | "text"> {
  hunks: Hunk[];
}

export function toOffer(before: string, { id, title, why, text }: Omit<Offer, "hunks">): Offer {
  return { id, title, why, text, hunks: hunksOf(before, text) };
}

/** A host's rule files, including settings files that do not exist yet, but not folders. */
export async function editableFiles(ctx: Context, host: Pick<Host, "id">): Promise<string[]> {
  const known = (await lastSeen(ctx)).find((it) => it.host.id === host.id);
  const paths = known?.paths ?? [];
  return paths.filter((path) => !paths.some((other) => other.startsWith(`${path}/`)));
}

/** Gives a function that compiles the host's rules with a text in the place of one file. */
export async function openDraft(
  ctx: Context,
  { hostId, file }: z.infer<typeof draftInput>,
): Promise<(text: string) => Promise<RuleSet>> {
  const host = await getRuledHost(ctx.db, hostId);
  requireOwnFile(await editableFiles(ctx, host), file);
  return (text) => compileDraft(host.rulesFile, file, text);
}
