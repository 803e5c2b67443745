import {
  type AgentCall,
  readAgentCalls,
  readSessions,
  type Reported,
  reportedOf,
  type SessionRow,
} from "@/lib/operations/runs";
import { DELETED_TEXT, findBulk, type Tx } from "@/lib/platform/db";

const PAGE_SIZE = 100;
const EARLIER = 5;

export type SessionCall = AgentCall & { output: string | null };

export interface SessionView extends SessionRow {
  /** Oldest first. Page 1 has the latest. */
  shown: SessionCall[];
  hasEarlier: boolean;
}

/** What a command's card shows of the agent that called for it. */
export interface CallContext {
  session: { id: number; user: string } | null;
  /** The session's latest other calls. Only while it waits. */
  earlier: AgentCall[];
  reported: Reported | null;
  output: string | null;
}

export async function viewSession(db: Tx, id: number, page: number): Promise<SessionView | null> {
  const [session] = await readSessions(db, { where: { id } });
  if (!session) return null;
  const skip = (page - 1) * PAGE_SIZE;
  const calls = await readAgentCalls(db, { where: { sessionId: id }, take: PAGE_SIZE, skip });
  const blobs = await db.blob.findMany({
    where: { digest: { in: calls.flatMap(({ reported }) => reported?.outputDigest ?? []) } },
  });
  const outputs = new Map(blobs.map(({ digest, text }) => [digest, text]));
  const shown = calls.map((call) => ({
    ...call,
    output: call.reported && (outputs.get(call.reported.outputDigest) ?? DELETED_TEXT),
  }));
  return { ...session, shown, hasEarlier: session.calls > skip + PAGE_SIZE };
}

/** Undefined for a run of Belay's own. */
export async function readCallContext(
  db: Tx,
  runId: number,
  isWaiting: boolean,
): Promise<CallContext | undefined> {
  const call = await db.hookCall.findUnique({
    where: { runId },
    include: { session: { include: { agent: true } } },
  });
  if (!call) return undefined;
  const { session, sessionId } = call;
  const reported = reportedOf(call);
  // Not by time, as the laptop's clock dates the others and the server's dates this one.
  const where = { sessionId, runId: { not: runId } };
  return {
    session: session && { id: session.id, user: session.agent.user },
    earlier: session && isWaiting ? await readAgentCalls(db, { where, take: EARLIER }) : [],
    reported,
    output: reported && ((await findBulk(db, reported.outputDigest)) ?? DELETED_TEXT),
  };
}
