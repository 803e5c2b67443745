import { DAY_MS, fieldsOf } from "@/lib/base";
import { deedsOf, type GrantSpan, spanOf, whyEnded } from "@/lib/operations/approvals";
import { requesterOf } from "@/lib/operations/runs";
import type { Grant, Tx } from "@/lib/platform/db";

export interface GrantView extends Pick<Grant, "id" | "uses" | "expiresAt"> {
  deeds: string[];
  span: GrantSpan;
  /** "Codex on laptop", or "Ada on db-01". */
  holder: string;
  cwd: string;
  givenBy: string[];
  /** The run whose approval it came with, and the latest that passed under it. */
  runId: number;
  usedInRunIds: number[];
  /** Follows "Ended, as". Undefined while it holds. */
  ending?: string;
}

const ENDED_SHOWN = 5;
const USES_SHOWN = 10;

/** Every grant that holds, and then the last few that ended within a day. Newest first. */
export async function listGrants(db: Tx): Promise<GrantView[]> {
  const grants = await db.grant.findMany({
    where: { expiresAt: { gt: new Date(Date.now() - DAY_MS) } },
    orderBy: { id: "desc" },
  });
  const [holding, ended]: [GrantView[], GrantView[]] = [[], []];
  for (const grant of grants) {
    const isOver = grant.revokedAt !== null || grant.expiresAt <= new Date();
    if (isOver && ended.length >= ENDED_SHOWN) continue;
    const view = await viewGrant(db, grant);
    (view.ending ? ended : holding).push(view);
  }
  return [...holding, ...ended.slice(0, ENDED_SHOWN)];
}

async function viewGrant(db: Tx, grant: Grant): Promise<GrantView> {
  const NAME = { select: { name: true } };
  const { step, votes, ...approval } = await db.approval.findUniqueOrThrow({
    where: { id: grant.approvalId },
    include: {
      votes: { orderBy: { createdAt: "asc" }, include: { user: NAME } },
      step: { select: { run: { include: { host: true, hookCall: true, requester: NAME } } } },
    },
  });
  const { run } = step;
  const { host, hookCall } = run;
  const { id, uses, expiresAt } = grant;
  return {
    ...{ id, uses, expiresAt },
    deeds: deedsOf(grant),
    span: spanOf(grant),
    holder: `${hookCall?.client ?? requesterOf(run).name} on ${hookCall?.machine ?? host.name}`,
    cwd: hookCall?.cwd ?? host.cwd,
    givenBy: votes.map(({ user }) => user.name),
    runId: run.id,
    usedInRunIds: uses > 0 ? await findUses(db, grant) : [],
    ending: await whyEnded(db, grant, approval),
  };
}

async function findUses(db: Tx, { id, createdAt, expiresAt }: Grant): Promise<number[]> {
  const events = await db.event.findMany({
    where: { type: "grant.used", at: { gte: createdAt, lte: expiresAt } },
    orderBy: { seq: "asc" },
    select: { runId: true, data: true },
  });
  // The two databases filter by a JSON field in different ways.
  const own = events.filter(({ data }) => fieldsOf(data).grantId === id);
  return [...new Set(own.flatMap(({ runId }) => runId ?? []))].slice(-USES_SHOWN);
}
