import { z } from "zod";
import { parseInput, rowId } from "@/lib/base";
import type { Verdict } from "@/lib/engine/guard";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { RuleSet } from "@/lib/engine/rules";
import { getRuledHost, type Host, keeperOf } from "@/lib/platform/db";
import {
  builtInRules,
  draftInput,
  findLatest,
  getVersion,
  listSharers,
  openDraft,
  openVersion,
  rulesInForce,
  tryToOpen,
} from "@/lib/policy/rulebook";
import { type Actor, requireRole } from "@/lib/team/auth";
import { assess } from "./assess";

const MAX_COMMANDS = 100;
const MAX_MS = 20_000;

const replayInput = z.object({ versionId: rowId });

export interface ChangedVerdict {
  /** Masked, as it was stored and checked. */
  command: string;
  /** The latest run that had it. */
  runId: number;
  before: Verdict;
  after: Verdict;
  summary: string;
}

export interface Replay {
  /** The number of the version that `before` is under. Null for the built-in rules. */
  against: number | null;
  /** At most `limit` of the latest distinct commands are `found`. Time may run out before all are `checked`. */
  limit: number;
  found: number;
  checked: number;
  changed: ChangedVerdict[];
}

/**
 * Which past commands of its hosts a version judges otherwise than the one in force does, or, if it
 * is in force, than the one before it. Both are put to the machine as it is now, and nothing is run.
 */
export async function replayPast(ctx: Context, actor: Actor, input: unknown): Promise<Replay> {
  requireRole(actor, "approver");
  const version = await getVersion(ctx.db, parseInput(replayInput, input).versionId);
  const host = await getRuledHost(ctx.db, version.hostId);
  const base = await tryToOpen(
    ctx.config,
    version.status === "in_force"
      ? await ctx.db.ruleVersion.findFirst({ where: { successors: { some: { id: version.id } } } })
      : await findLatest(ctx.db, keeperOf(host), "in_force"),
  );
  const old = base?.rules ?? builtInRules();
  const { rules: fresh } = await openVersion(ctx.config, version);
  return { ...(await compare(ctx, host, old, fresh)), against: base?.number ?? null };
}

/** The same for a text in the editor, against the version in force. */
export async function replayDraft(ctx: Context, actor: Actor, input: unknown): Promise<Replay> {
  requireRole(actor, "admin");
  const draft = parseInput(draftInput, input);
  const fresh = await (await openDraft(ctx, draft))(draft.text);
  const host = await getRuledHost(ctx.db, draft.hostId);
  const { rules, current } = await rulesInForce(ctx, host);
  return { ...(await compare(ctx, host, rules, fresh)), against: current?.number ?? null };
}

async function compare(
  ctx: Context,
  host: Host,
  old: RuleSet,
  fresh: RuleSet,
): Promise<Omit<Replay, "against">> {
  const hosts = (await listSharers(ctx.db, keeperOf(host))).filter((it) => it.kind !== "external");
  const past = await ctx.db.step.groupBy({
    by: "command",
    where: { run: { hostId: { in: hosts.map(({ id }) => id) } } },
    _max: { runId: true },
    orderBy: { _max: { id: "desc" } },
    take: MAX_COMMANDS,
  });

  const replay: Omit<Replay, "against"> = {
    limit: MAX_COMMANDS,
    found: past.length,
    checked: 0,
    changed: [],
  };
  const deadline = Date.now() + MAX_MS;
  for (const { command, _max } of past) {
    if (Date.now() > deadline) break;
    const { host: ranOn } = await ctx.db.run.findUniqueOrThrow({
      where: { id: _max.runId ?? 0 },
      select: { host: true },
    });
    const { verdict: before } = await assess(ctx, ranOn, old, command);
    const { verdict: after, summary } = await assess(ctx, ranOn, fresh, command);
    replay.checked += 1;
    if (before === after) continue;
    replay.changed.push({
      command,
      runId: _max.runId ?? 0,
      before,
      after,
      summary: maskText(summary),
    });
  }
  return replay;
}
