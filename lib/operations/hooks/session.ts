// The agent and the session that a call belongs to. Neither is registered: each begins when it is seen.
import type { Agent, Tx } from "@/lib/platform/db";
import type { HookRequest } from "./call";

export function seeAgent(
  tx: Tx,
  { client, machine, user }: Pick<Agent, "client" | "machine" | "user">,
  known: Partial<Pick<Agent, "keyName" | "rulesVersion">>,
): Promise<Agent> {
  const update = { ...known, lastSeenAt: new Date() };
  return tx.agent.upsert({
    where: { machine_user_client: { machine, user, client } },
    create: { client, machine, user, ...update },
    update,
  });
}

/** Returns the session's id, or null for a hook that names none. */
export async function seeSession(
  tx: Tx,
  { client, machine, session }: Pick<HookRequest, "client" | "machine" | "session">,
  keyName: string | null | undefined,
  at: Date,
): Promise<number | null> {
  if (!session) return null;
  const { id: clientId, user, project } = session;
  const { id: agentId } = await seeAgent(tx, { client, machine, user }, { keyName });
  const found = await tx.agentSession.findUnique({
    where: { agentId_clientId: { agentId, clientId } },
  });
  if (!found) {
    const data = { agentId, clientId, project, startedAt: at, lastSeenAt: at };
    return (await tx.agentSession.create({ data })).id;
  }
  // A record can be older than a call that the server has already answered.
  const data =
    at < found.startedAt ? { startedAt: at } : at > found.lastSeenAt && { lastSeenAt: at };
  if (data) await tx.agentSession.update({ where: { id: found.id }, data });
  return found.id;
}
