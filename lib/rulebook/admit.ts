// Decides what the text on disk is: the version in force, a new one, one that must wait, or broken.
import type { Actor } from "@/lib/auth/roles";
import type { Context } from "@/lib/context";
import { recordEvent } from "@/lib/db/events";
import type { RuleVersion } from "@/lib/db/generated/client";
import type { VersionOrigin } from "@/lib/db/generated/enums";
import type { Tx } from "@/lib/db/store";
import { messageOf } from "@/lib/errors";
import { notImplied, statedConstraints } from "@/lib/rules/compare";
import type { RuleSet, RuleSources, Skipped } from "@/lib/rules/types";
import { maskText } from "@/lib/secrets/mask";
import { compareRules } from "./differences";
import { compileChecked, versionOf } from "./disk";
import {
  findLatest,
  type OpenVersion,
  recordVersion,
  retireCurrent,
  withdrawPending,
} from "./stored";

/** What a person has just done to the files through Belay. */
export interface Act {
  origin: VersionOrigin;
  by: Actor;
  /** Whether the version with this digest applies at once, even if it loosens. */
  trusts?(digest: string): boolean;
}

/** Records the sources as a version if they are a new one. Returns why they cannot be used, if so. */
export async function admit(
  ctx: Context,
  hostId: number,
  sources: RuleSources,
  current: OpenVersion | undefined,
  act?: Act,
): Promise<string | undefined> {
  let rules: RuleSet;
  try {
    rules = compileChecked(sources);
  } catch (error) {
    return messageOf(error);
  }
  const digest = versionOf(sources);
  const undecided = await findLatest(
    ctx.db,
    hostId,
    "pending",
    "rejected",
    "withdrawn",
    "in_force",
  );
  if (digest === current?.digest) {
    if (undecided?.status === "pending") await ctx.transact((tx) => withdrawPending(tx, hostId));
    return undefined;
  }

  // Only an admin can point a host at other rules.
  const isFreshStart = current?.rules.root !== sources.root || act?.trusts?.(digest) === true;
  const loosens = !isFreshStart && compareRules(current.rules, rules).loosened.length > 0;
  const lost = isFreshStart ? undefined : findLostSource(current.rules, sources, loosens);
  if (lost) return lost.why;
  const isAnswered = undecided?.status === "pending" || (undecided?.status === "rejected" && !act);
  if (loosens && isAnswered && undecided.digest === digest) return undefined;

  const [before, after] = [
    current ? statedConstraints(current.rules) : [],
    statedConstraints(rules),
  ];
  const counts = {
    added: notImplied(after, before).length,
    removed: notImplied(before, after).length,
  };
  await ctx.transact(async (tx) => {
    await withdrawPending(tx, hostId);
    if (!loosens) await retireCurrent(tx, hostId);
    const version = await recordVersion(tx, ctx.config, {
      ...counts,
      hostId,
      sources,
      status: loosens ? "pending" : "in_force",
      origin: act?.origin ?? "disk",
      by: act?.by,
      baseId: current?.id,
    });
    if (version.number === 1) await linkEarlierRuns(tx, version);
    for (const { file, why } of sources.skipped) {
      const data = { hostId, file, why: maskText(why) };
      await recordEvent(tx, { type: "rules.source_skipped", data });
    }
  });
  return undefined;
}

/** A newly skipped source that the last good version had, or to which its restrictions may have moved. */
function findLostSource(
  good: RuleSources,
  { skipped }: RuleSources,
  loosens: boolean,
): Skipped | undefined {
  const had = new Set([...good.documents, ...good.settings].map(({ file }) => file));
  const lacked = new Set(good.skipped.map(({ file }) => file));
  return skipped.find(({ file }) => had.has(file) || (loosens && !lacked.has(file)));
}

/** Runs from before versions were kept know their rules by digest. */
async function linkEarlierRuns(tx: Tx, { id, hostId, digest }: RuleVersion): Promise<void> {
  const runs = await tx.run.findMany({
    where: { hostId, ruleVersion: digest },
    select: { id: true },
  });
  await tx.ruleUse.createMany({ data: runs.map((run) => ({ versionId: id, runId: run.id })) });
}
