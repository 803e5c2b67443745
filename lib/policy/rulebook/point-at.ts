// Gives a host its rule file, and with it the versions of any other host that has the same one.
import type { Context } from "@/lib/platform/context";
import {
  type Host,
  keeperOf,
  keptBy,
  RULE_SET_PREFIX,
  type RuleVersion,
  type Tx,
} from "@/lib/platform/db";
import { endEmergency } from "@/lib/team/notifications";
import type { Act } from "./admit";
import { listSharers } from "./keepers";
import { distrust, forgetRules, reconcile, wakeWaitingRuns } from "./reconcile";
import type { Known } from "./state";
import { lastNumberOf, tryToRead } from "./stored";
import { inTurn } from "./turns";

/** Belay writes these files itself, and their paths change with its data folder. */
const MAY_KEEP = {
  kind: { not: "practice" },
  NOT: { name: { startsWith: RULE_SET_PREFIX } },
} as const;

/** Only in the host's turn, unless it is new. Call `takeUpRules` once it is committed. */
export async function pointAt(
  tx: Tx,
  ctx: Context,
  hostId: number,
  rulesFile: string,
): Promise<void> {
  await handOver(tx, ctx, hostId);
  const where = { ...MAY_KEEP, rulesFile, keeperId: null, id: { not: hostId } };
  const keeper = rulesFile ? await tx.host.findFirst({ where, orderBy: { id: "asc" } }) : null;
  await tx.host.update({
    where: { id: hostId },
    data: { rulesFile, keeperId: keeper?.id ?? null },
  });
  if (keeper || !rulesFile) await forgetRules(tx, ctx, hostId);
}

/** Records a file that is new to Belay as a version, and has waiting commands checked by it. */
export async function takeUpRules(ctx: Context, host: Host, by: Act["by"]): Promise<void> {
  // Adding a host to a file is no reason to ask again about a version that was rejected.
  const act = host.keeperId === null ? ({ origin: "settings", by } as const) : undefined;
  const { inForce } = await inTurn(ctx, host.id, () => reconcile(ctx, host.id, act));
  await wakeWaitingRuns(ctx, keeperOf(host), inForce.rules.version);
}

/** Once the last host of a file is retired, nobody needs to hear of its faults. */
export async function dropUnusedProblem(tx: Tx, ctx: Context, keeperId: number): Promise<void> {
  distrust(ctx, keeperId);
  if ((await listSharers(tx, keeperId)).length > 0) return;
  await tx.host.update({ where: { id: keeperId }, data: { rulesProblem: null } });
  await endEmergency(tx, `rules:${keeperId}`);
}

/**
 * Hosts that had the same file before they could share its versions each have their own. They are
 * joined once they agree on what is in force, and nothing waits.
 */
export async function joinKeepers(ctx: Context, first: number, other: number): Promise<void> {
  await inTurn(ctx, [first, other], async () => {
    const [kept, left] = [await reconcile(ctx, first), await reconcile(ctx, other)];
    const isCalm = ({ inForce }: Known): boolean =>
      !(inForce.pending ?? inForce.rejected ?? inForce.problem);
    if (!isCalm(kept) || !isCalm(left) || kept.inForce.rules.version !== left.inForce.rules.version)
      return;
    await ctx.transact(async (tx) => {
      const where = { ...MAY_KEEP, id: { in: [first, other] }, keeperId: null };
      const [a, b] = await tx.host.findMany({ where });
      if (!b || a?.rulesFile !== b.rulesFile) return;
      await tx.host.updateMany({ where: keptBy(other), data: { keeperId: first } });
      await forgetRules(tx, ctx, other);
    });
  });
}

/** A file's versions stay with the hosts that keep the file. */
async function handOver(tx: Tx, ctx: Context, keeperId: number): Promise<void> {
  // The newest, which is likely to be the last to leave if all of them do.
  const heir = await tx.host.findFirst({ where: { keeperId }, orderBy: { id: "desc" } });
  if (!heir) return;
  const hostId = heir.id;
  await tx.host.updateMany({ where: { keeperId }, data: { keeperId: hostId } });
  await tx.host.update({ where: { id: hostId }, data: { keeperId: null } });
  for (const id of [keeperId, hostId]) ctx.rulebook.known.delete(id);

  const versions = await tx.ruleVersion.findMany({ where: { hostId: keeperId } });
  const isOfFile = (it: RuleVersion): boolean =>
    (tryToRead(ctx.config, it)?.root ?? heir.rulesFile) === heir.rulesFile;
  await tx.ruleVersion.updateMany({
    where: { id: { in: versions.filter(isOfFile).map(({ id }) => id) } },
    data: { hostId, number: { increment: await lastNumberOf(tx, hostId) } },
  });
}
