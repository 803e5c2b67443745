// The agents that have been in touch, and which of the team's rules each holds.
import { DAY_MS } from "@/lib/base";
import { readTeamRules } from "@/lib/operations/hooks";
import type { Context } from "@/lib/platform/context";
import { type Agent, keeperOf } from "@/lib/platform/db";
import { getExternalHost } from "@/lib/policy/hosts";

export const AGENT_DAYS = 30;
const MOST_AGENTS = 200;

export interface AgentRow extends Agent {
  /** The number of the version that it holds, if that is exactly a stored one or the current rules. */
  version?: number;
  isCurrent: boolean;
}

export interface AgentsView {
  /** Missing until an admin names the rule file. */
  rules?: { hostId: number; number?: number };
  agents: AgentRow[];
  count: number;
}

export async function viewAgents(ctx: Context): Promise<AgentsView> {
  const { db } = ctx;
  const host = await getExternalHost(db);
  const rules = await readTeamRules(ctx);
  const where = { lastSeenAt: { gte: new Date(Date.now() - AGENT_DAYS * DAY_MS) } };
  const agents = await db.agent.findMany({
    where,
    orderBy: [{ lastSeenAt: "desc" }, { id: "desc" }],
    take: MOST_AGENTS,
  });
  const versions = await db.ruleVersion.findMany({
    where: {
      hostId: keeperOf(host),
      digest: { in: agents.flatMap(({ rulesVersion }) => rulesVersion ?? []) },
    },
    select: { digest: true, number: true },
    orderBy: { number: "asc" },
  });
  const numbers = new Map(versions.map(({ digest, number }) => [digest, number]));
  return {
    rules: rules && { hostId: host.id, number: rules.number },
    count: await db.agent.count({ where }),
    agents: agents.map((agent) => {
      const isCurrent = agent.rulesVersion === (rules?.version ?? null);
      const version = isCurrent ? rules?.number : numbers.get(agent.rulesVersion ?? "");
      return { ...agent, isCurrent, version };
    }),
  };
}
