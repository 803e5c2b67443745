import { stat } from "node:fs/promises";
import { z } from "zod";
import { BelayError, isBelayError, parseInput, rowId } from "@/lib/base";
import type { RuleSources, SourceFile } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { getRuledHost, type Host, recordEvent, type RuleVersion } from "@/lib/platform/db";
import { copyAside, findSurplus, setAside, writeSources } from "@/lib/platform/machines";
import { type Actor, requireRole } from "@/lib/team/auth";
import { compileChecked } from "./compiled";
import { textsOf } from "./diff";
import { keepUnrecorded, readText } from "./overwrite";
import { reconcile } from "./reconcile";
import { requireEditable } from "./save";
import type { RulesInForce } from "./state";
import { getVersion, sourcesOf } from "./stored";
import { inTurn } from "./turns";

const revertInput = z.object({
  versionId: rowId,
  /** The `version` of the rules in force that the revert was shown against. */
  against: z.string().optional(),
});

interface Reverted extends Omit<RulesInForce, "rules"> {
  /** The files that were in another encoding, and are now UTF-8. */
  becameUtf8: string[];
  /** The new names of files that could not be read, or that the version did not have. */
  setAside: string[];
}

/** Writes a version's files back. If it was never in force and loosens, an admin must accept it. */
export async function revertTo(ctx: Context, actor: Actor, input: unknown): Promise<Reverted> {
  requireRole(actor, "admin");
  const { versionId, against } = parseInput(revertInput, input);
  const { hostId } = await getVersion(ctx.db, versionId);

  return inTurn(ctx, hostId, async () => {
    const before = await reconcile(ctx, hostId);
    if (against !== undefined && against !== before.inForce.rules.version) {
      const remedy = "Look again at what the revert would loosen.";
      throw new BelayError("conflict", `The rules changed while this page was open. ${remedy}`);
    }
    const host = await getRuledHost(ctx.db, hostId);
    requireEditable(host);
    const version = await getVersion(ctx.db, versionId);
    const sources = sourcesOf(ctx.config, version);
    await requireRevertible(host, version, sources);

    const replaced = new Map<string, string>();
    const changed: SourceFile[] = [];
    const copies: string[] = [];
    for (const [file, text] of textsOf(sources)) {
      const onDisk = await readText(file).catch(async (error: unknown) => {
        if (!isBelayError(error, "invalid") || !(await stat(file)).isFile()) throw error;
        // Versions hold only text, so a file that cannot be read as text is copied aside.
        copies.push(await copyAside(file));
        return "";
      });
      // A missing file reads as empty too.
      if (onDisk === text && text !== "") continue;
      replaced.set(file, onDisk);
      changed.push({ file, text });
    }
    await keepUnrecorded(ctx, host, replaced);
    const becameUtf8 = await writeSources(changed);
    const moved = await setAside(await findSurplus(sources));
    await ctx.transact((tx) =>
      recordEvent(tx, { type: "rules.reverted", data: { hostId, versionId }, by: actor }),
    );

    const wasInForce = version.status === "in_force" || version.status === "earlier";
    const trusts = (digest: string): boolean => wasInForce && digest === version.digest;
    const after = await reconcile(ctx, hostId, { origin: "revert", by: actor, trusts });
    const { rules, ...state } = after.inForce;
    return { ...state, becameUtf8, setAside: [...copies, ...moved] };
  });
}

async function requireRevertible(
  host: Host,
  { number, status }: RuleVersion,
  sources: RuleSources,
): Promise<void> {
  if (status === "kept") {
    const remedy = "Copy what you need from its diff into the editor.";
    throw new BelayError("invalid", `Version ${number} was never a valid set of rules. ${remedy}`);
  }
  if (sources.root !== host.rulesFile) {
    const remedy = "Point the host at that path in Settings first.";
    throw new BelayError("conflict", `Version ${number} is of ${sources.root}. ${remedy}`);
  }
  await compileChecked(sources);
}
