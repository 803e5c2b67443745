// A month of what agents report, for the Spend page.
import type { Store, Tx } from "@/lib/platform/db";
import { addMonths } from "../calendar";
import { type AgentFigures, eachFigure, EVERY_FIGURE, type Figure, FIGURES } from "./figures";

const SHOWN = { people: 100, models: 20, sessions: 20 };

export interface AgentLine extends AgentFigures {
  name: string;
  note?: string;
  href?: string;
}

export interface AgentsMonth {
  month: string;
  total: AgentFigures;
  /** Each is dearest first, and adds up to the total. */
  people: AgentLine[];
  models: AgentLine[];
  sessions: AgentLine[];
}

type InMonth = { day: { gte: string; lt: string } };
type Sums = { _sum: Record<Figure, bigint | null> };

const DEAREST = { _sum: { nanodollars: "desc" } } as const;

/** Null for a month in which no agent reported anything. Its days are in UTC. */
export function viewAgentSpend({ db }: Store, month: string): Promise<AgentsMonth | null> {
  const where = { day: { gte: `${month}-01`, lt: `${addMonths(month, 1)}-01` } };
  return db.$transaction(async (tx) => {
    const total = toFigures(await tx.agentSpend.aggregate({ where, _sum: EVERY_FIGURE }));
    if (isZero(total)) return null;
    return {
      month,
      total,
      people: withRest(await listPeople(tx, where), total, "All other people"),
      models: withRest(await listModels(tx, where), total, "All other models"),
      sessions: withRest(await listSessions(tx, where), total, "All other sessions"),
    };
  });
}

async function listPeople(tx: Tx, where: InMonth): Promise<AgentLine[]> {
  const groups = await tx.agentSpend.groupBy({
    by: ["person"],
    where,
    _sum: EVERY_FIGURE,
    orderBy: [DEAREST, { person: "asc" }],
    take: SHOWN.people,
  });
  return groups.map((group) => ({ name: group.person, ...toFigures(group) }));
}

async function listModels(tx: Tx, where: InMonth): Promise<AgentLine[]> {
  const groups = await tx.agentSpend.groupBy({
    by: ["model"],
    where,
    _sum: EVERY_FIGURE,
    orderBy: [DEAREST, { model: "asc" }],
    take: SHOWN.models,
  });
  return groups.map((group) => ({ name: group.model || "Not named", ...toFigures(group) }));
}

async function listSessions(tx: Tx, where: InMonth): Promise<AgentLine[]> {
  const groups = await tx.agentSpend.groupBy({
    by: ["session", "person"],
    where,
    _sum: EVERY_FIGURE,
    orderBy: [DEAREST, { session: "asc" }, { person: "asc" }],
    take: SHOWN.sessions,
  });
  const known = await tx.agentSession.findMany({
    where: { clientId: { in: groups.map(({ session }) => session).filter(Boolean) } },
    select: { id: true, clientId: true, project: true },
    orderBy: [{ lastSeenAt: "desc" }, { id: "desc" }],
  });
  return groups.map((group) => {
    const seen = known.find(({ clientId }) => clientId === group.session);
    return {
      name: group.session || "Not named",
      note: seen?.project ? `${group.person}, in ${seen.project}` : group.person,
      href: seen && `/agents/${seen.id}`,
      ...toFigures(group),
    };
  });
}

function withRest(lines: AgentLine[], total: AgentFigures, name: string): AgentLine[] {
  const rest = eachFigure((it) => lines.reduce((left, line) => left - line[it], total[it]));
  return isZero(rest) ? lines : [...lines, { name, ...rest }];
}

function toFigures({ _sum }: Sums): AgentFigures {
  return eachFigure((figure) => Number(_sum[figure]));
}

function isZero(figures: AgentFigures): boolean {
  return FIGURES.every((figure) => figures[figure] <= 0);
}
