// Gives a host its rule file, and with it the versions of any other host that has the same one.
import type { Context } from "@/lib/platform/context";
import { type Host, keeperOf, recordEvent, RULE_SET_PREFIX, type Tx } from "@/lib/platform/db";
import { endEmergency } from "@/lib/team/notifications";
import type { Act } from "./admit";
import { listSharers } from "./keepers";
import { distrust, forgetRules, reconcile, wakeWaitingRuns } from "./reconcile";
import { findLatest } from "./stored";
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

/** The hosts that stay with the file keep the version in force, and any that waits or was rejected. */
async function handOver(tx: Tx, ctx: Context, keeperId: number): Promise<void> {
  const heir = await tx.host.findFirst({ where: { keeperId }, orderBy: { id: "asc" } });
  if (!heir) return;
  const hostId = heir.id;
  await tx.host.updateMany({ where: { keeperId }, data: { keeperId: hostId } });
  await tx.host.update({ where: { id: hostId }, data: { keeperId: null } });
  ctx.rulebook.known.delete(hostId);

  const current = await findLatest(tx, keeperId, "in_force");
  const newest = await findLatest(tx, keeperId, "in_force", "pending", "rejected");
  let baseId: number | null = null;
  for (const version of newest?.id === current?.id ? [current] : [current, newest]) {
    if (!version) continue;
    const { id, ...copy } = version;
    const number = (await tx.ruleVersion.count({ where: { hostId } })) + 1;
    const made: { id: number } = await tx.ruleVersion.create({
      data: { ...copy, hostId, number, baseId },
    });
    const data = { hostId, versionId: made.id, status: copy.status, origin: "settings" as const };
    await recordEvent(tx, { type: "rules.version_recorded", data });
    baseId = made.id;
  }
}
