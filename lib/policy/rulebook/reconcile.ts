// Brings the stored versions, and what the process knows, into line with the disk.
import { inOnePiece, inSlices } from "@/lib/base";
import { pathsOf } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { type Host, keptBy, recordEvent, type Tx } from "@/lib/platform/db";
import { wake } from "@/lib/platform/jobs";
import { endEmergency, raiseEmergency } from "@/lib/team/notifications";
import { type Act, admit } from "./admit";
import { builtInRules, rulesOnHold } from "./built-in";
import { compareRules, maskDifferences } from "./differences";
import { type OnDisk, readDisk, versionOf } from "./disk";
import { explainHeld, findHeld } from "./held";
import { withTightenings } from "./interim";
import { getKeeper, nameSharers } from "./keepers";
import type { Held, Known, RulesInForce, VersionRef } from "./state";
import {
  findLatest,
  getVersion,
  type OpenVersion,
  peekLatest,
  readStanding,
  retireCurrent,
  tryToOpen,
  withdrawPending,
} from "./stored";

/** Only in the host's turn. It does nothing if the disk is as it was and nobody has acted. */
export async function reconcile(ctx: Context, ofHost: number, act?: Act): Promise<Known> {
  const host = await getKeeper(ctx.db, ofHost);
  const hostId = host.id;
  const disk = await inOnePiece(() => readDisk(host.rulesFile));
  const before = ctx.rulebook.known.get(hostId);
  const isSeen = !act && before?.fingerprint === disk.fingerprint;
  if (isSeen && before.standing === (await readStanding(ctx.db, hostId))) return before;
  distrust(ctx, hostId);

  const row = await inOnePiece(() => findLatest(ctx.db, hostId, "in_force"));
  const good = await tryToOpen(ctx.config, row);
  // Where only another process has acted, the same files are not put forward again: two machines
  // that see them differently would do so for ever.
  const problem = isSeen
    ? (host.rulesProblem ?? undefined)
    : await takeIn(ctx, host, disk, good, act);

  const known = await describe(ctx, host, disk, good, problem);
  ctx.rulebook.known.set(hostId, known);
  if (known.inForce.rules.version !== before?.inForce.rules.version) {
    await wakeWaitingRuns(ctx, hostId, known.inForce.rules.version);
    for (const listener of ctx.rulebook.listeners) listener(host, known.inForce);
  }
  ctx.announce("state");
  return known;
}

/** Returns why the files, or the version in force, cannot be used. */
async function takeIn(
  ctx: Context,
  host: Host,
  disk: OnDisk,
  good?: OpenVersion,
  act?: Act,
): Promise<string | undefined> {
  const cause = disk.sources ? await admit(ctx, host.id, disk.sources, good, act) : disk.problem;
  const { held } = await openCurrent(ctx, host.id, good);
  const onDisk = cause && maskText(cause);
  const problem = held ? explainHeld(ctx.config, held, onDisk) : onDisk;
  await recordProblem(ctx, host, problem ?? null);
  return problem;
}

/** What this process knows of a host, unless its files or its stored versions have changed since. */
export async function findCurrent(
  ctx: Context,
  hostId: number,
  fingerprint: string,
): Promise<Known | undefined> {
  // A process that is alone has made every change itself.
  const standing = ctx.peers && (await readStanding(ctx.db, hostId));
  const known = ctx.rulebook.known.get(hostId);
  const holds = known?.fingerprint === fingerprint && (!ctx.peers || known.standing === standing);
  return holds ? known : undefined;
}

/** Before a change to the stored versions, so that readers wait for it and do not see the past. */
export function distrust({ rulebook }: Context, hostId: number): void {
  const known = rulebook.known.get(hostId);
  if (known) known.fingerprint = undefined;
}

/** For a host that is to have no rule file, in its turn. Its versions stay on record. */
export async function forgetRules(tx: Tx, { rulebook }: Context, hostId: number): Promise<void> {
  await withdrawPending(tx, hostId);
  await retireCurrent(tx, hostId);
  await tx.host.update({ where: { id: hostId }, data: { rulesProblem: null } });
  await endEmergency(tx, `rules:${hostId}`);
  rulebook.known.delete(hostId);
}

async function recordProblem(ctx: Context, host: Host, problem: string | null): Promise<void> {
  const hostId = host.id;
  const names = problem === host.rulesProblem ? undefined : await nameSharers(ctx.db, hostId);
  // The file of a retired host may well be gone.
  if (!names) return;
  await ctx.transact(async (tx) => {
    await tx.host.update({ where: { id: hostId }, data: { rulesProblem: problem } });
    if (problem === null) {
      await endEmergency(tx, `rules:${hostId}`);
      return recordEvent(tx, { type: "rules.healed", data: { hostId } });
    }
    await recordEvent(tx, { type: "rules.fell_back", data: { hostId, problem } });
    await raiseEmergency(tx, `rules:${hostId}`, {
      type: "rules.fallback",
      summary: `Belay has fallen back from the rule file of ${names}`,
      details: [problem],
      path: `/rules?host=${hostId}`,
      data: { host: host.name, problem },
    });
  });
}

async function describe(
  ctx: Context,
  host: Host,
  disk: OnDisk,
  alreadyOpen: OpenVersion | undefined,
  problem: string | undefined,
): Promise<Known> {
  const { current, held } = await openCurrent(ctx, host.id, alreadyOpen);
  const newest = await peekLatest(ctx.db, host.id, "in_force", "pending", "rejected");
  const isOnDisk = disk.sources !== undefined && newest?.digest === versionOf(disk.sources);
  // Rejecting what a version loosens does not reject its bans. They last until it is replaced.
  const stillTightens =
    newest?.status === "pending" ||
    (newest?.status === "rejected" && (isOnDisk || problem !== undefined));
  const newer = stillTightens
    ? await tryToOpen(ctx.config, await getVersion(ctx.db, newest.id))
    : undefined;

  const inForce: RulesInForce = {
    ...(await combine(current, newer, held)),
    // Another process, with another key, may see nothing wrong.
    problem: problem ?? (held && explainHeld(ctx.config, held)),
  };
  if (!isOnDisk) delete inForce.rejected;
  const sources = [current?.rules, newer?.rules, disk.sources];
  const paths = new Set([host.rulesFile, ...sources.flatMap((it) => (it ? pathsOf(it) : []))]);
  const standing = await readStanding(ctx.db, host.id);
  return {
    inForce,
    paths: [...paths],
    fingerprint: disk.fingerprint,
    standing,
    compiled: [current?.rules, newer?.rules],
  };
}

async function openCurrent(
  ctx: Context,
  hostId: number,
  alreadyOpen?: OpenVersion,
): Promise<{ current?: OpenVersion; held?: Held }> {
  const head = await peekLatest(ctx.db, hostId, "in_force");
  const isOpen = head?.id === alreadyOpen?.id;
  const row = isOpen ? alreadyOpen : head && (await inOnePiece(() => getVersion(ctx.db, head.id)));
  const current = isOpen ? alreadyOpen : await tryToOpen(ctx.config, row ?? null);
  return { current, held: await findHeld(ctx.config, row, current) };
}

async function combine(
  current?: OpenVersion,
  newer?: OpenVersion,
  held?: Held,
): Promise<RulesInForce> {
  const standIn = held ? rulesOnHold : builtInRules;
  const rules = current ? { ...current.rules, version: current.digest } : standIn();
  const state = { current: current && refTo(current), isBuiltIn: !current, held };
  if (!newer) return { ...state, rules };
  const { loosened, tightened } = await compareRules(current?.rules, newer.rules);
  return {
    ...state,
    rules: await inSlices(withTightenings(rules, newer, tightened)),
    ...(newer.status === "pending"
      ? { pending: { ...refTo(newer), loosened: current ? await maskDifferences(loosened) : [] } }
      : { rejected: { ...refTo(newer), tightenings: tightened.length } }),
  };
}

function refTo({ id, number }: VersionRef): VersionRef {
  return { id, number };
}

/** The worker then checks them again. After a crash just before this, the next start does it. */
export async function wakeWaitingRuns(
  ctx: Context,
  keeperId: number,
  version: string,
): Promise<void> {
  const outdated = await ctx.db.approval.findMany({
    where: {
      status: "pending",
      ruleVersion: { not: version },
      step: { run: { host: keptBy(keeperId) } },
    },
    select: { step: { select: { runId: true } } },
  });
  for (const { step } of outdated) await wake(ctx.db, step.runId);
}
