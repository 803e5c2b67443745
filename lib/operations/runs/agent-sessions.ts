import type { Agent, AgentSession, Prisma, Tx } from "@/lib/platform/db";

export type SessionRow = AgentSession & { agent: Agent; calls: number };

/** The latest to have been active come first. */
export async function readSessions(
  db: Tx,
  query: { where?: Prisma.AgentSessionWhereInput; take?: number; skip?: number },
): Promise<SessionRow[]> {
  const sessions = await db.agentSession.findMany({
    ...query,
    include: { agent: true },
    orderBy: [{ lastSeenAt: "desc" }, { id: "desc" }],
  });
  // Prisma's own `_count` would count the calls of every session there has been.
  const counts = await db.hookCall.groupBy({
    by: "sessionId",
    where: { sessionId: { in: sessions.map(({ id }) => id) } },
    _count: true,
  });
  const calls = new Map(counts.map(({ sessionId, _count }) => [sessionId, _count]));
  return sessions.map((session) => ({ ...session, calls: calls.get(session.id) ?? 0 }));
}
