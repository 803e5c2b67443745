import { z } from "zod";
import { BelayError, formatBytes, isBelayError, parseInput, rowId, sha256 } from "@/lib/base";
import { type RuleSet, tidyText } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { getRuledHost, type Host, isRuleSet, recordEvent } from "@/lib/platform/db";
import {
  MAX_RULE_BYTES,
  readRuleSources,
  requireIntact,
  writeSources,
} from "@/lib/platform/machines";
import { type Actor, requireRole } from "@/lib/team/auth";
import { compileChecked } from "./compiled";
import { keepUnrecorded, readText } from "./overwrite";
import { reconcile } from "./reconcile";
import type { RulesInForce } from "./state";
import { inTurn } from "./turns";

export const fileInput = z.object({ hostId: rowId, file: z.string("The file is missing.") });

/** A rule file's text, as a form sends it. `tooLong` is the error past `maxBytes`. */
export function textInput(maxBytes: number, tooLong: string): z.ZodString {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= maxBytes;
  return z.string("The text is missing.").refine(fits, tooLong).overwrite(tidyText);
}

const saveInput = fileInput.extend({
  text: textInput(
    MAX_RULE_BYTES,
    `The text is over the limit of ${formatBytes(MAX_RULE_BYTES)}. Move what is not a rule to another file.`,
  ),
  baseDigest: z.string("The digest of the opened text is missing."),
});

export interface OpenFile {
  /** Not masked. Empty for a settings file or an import that does not exist yet. */
  text: string;
  /** The `baseDigest` of the next save. */
  digest: string;
}

export interface Saved extends Omit<RulesInForce, "rules"> {
  digest: string;
  /** The file was in another encoding, and is now UTF-8. */
  becameUtf8: boolean;
}

/** The file as it is on disk, even if that is broken or not in force. */
export async function openForEdit(ctx: Context, actor: Actor, input: unknown): Promise<OpenFile> {
  requireRole(actor, "admin");
  const { hostId, file } = parseInput(fileInput, input);
  requireEditable(await getRuledHost(ctx.db, hostId));
  requireOwnFile((await inTurn(ctx, hostId, () => reconcile(ctx, hostId))).paths, file);
  const text = await readText(file);
  return { text, digest: sha256(text) };
}

/** Writes one file. If that loosens the rules, the result names the version that now waits. */
export async function saveDraft(ctx: Context, actor: Actor, input: unknown): Promise<Saved> {
  requireRole(actor, "admin");
  const { hostId, file, text, baseDigest } = parseInput(saveInput, input);
  requireIntact(text, file);

  return inTurn(ctx, hostId, async () => {
    const host = await getRuledHost(ctx.db, hostId);
    requireEditable(host);
    const known = await reconcile(ctx, hostId);
    requireOwnFile(known.paths, file);
    await compileDraft(host.rulesFile, file, text).catch((error: unknown) => {
      // While the rules are broken, another file's mistake must not block mending this one.
      const isElsewhere = isBelayError(error) && !error.message.includes(file);
      if (!isElsewhere || known.inForce.problem === undefined) throw error;
    });
    const onDisk = await readText(file);
    if (sha256(onDisk) !== baseDigest) {
      const remedy = "Copy your text, open the file again and redo your changes.";
      throw new BelayError("conflict", `${file} has changed since you opened it. ${remedy}`);
    }

    let converted: string[] = [];
    if (text !== onDisk) {
      await keepUnrecorded(ctx, host, new Map([[file, onDisk]]));
      converted = await writeSources([{ file, text }]);
      await ctx.transact((tx) =>
        recordEvent(tx, { type: "rules.saved", data: { hostId, file }, by: actor }),
      );
    }
    const { rules, ...state } = (await reconcile(ctx, hostId, { origin: "editor", by: actor }))
      .inForce;
    return { ...state, digest: sha256(text), becameUtf8: converted.length > 0 };
  });
}

/** The operator would write over any edit of its copy. */
export function requireEditable(host: Host): void {
  if (!isRuleSet(host)) return;
  throw new BelayError(
    "forbidden",
    `These rules come from the cluster. Change ${host.name} there.`,
  );
}

export function requireOwnFile(paths: string[], file: string): void {
  if (paths.includes(file)) return;
  throw new BelayError("forbidden", `${file} is not one of this host's rule files.`);
}

/** The rules as they would be with `text` in place of one file. Throws if they do not compile. */
export async function compileDraft(root: string, file: string, text: string): Promise<RuleSet> {
  return compileChecked(await readRuleSources(root, new Map([[file, text]])));
}
