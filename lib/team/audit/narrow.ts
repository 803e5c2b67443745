// Turns filters into conditions that an index can answer, so that one which finds little does not
// read the whole log.
import { DAY_MS } from "@/lib/base";
import type { Prisma, Tx } from "@/lib/platform/db";
import { type Kind, KINDS } from "./kinds";

/** Events are in order of time, but for a clock that was set back. This much of that is allowed for. */
const SLACK_MS = DAY_MS;
const LAST_MS = Date.parse("9999-12-31T23:59:59.999Z");

/** As stored, so that those of another release are found too. */
export async function typesOf(db: Tx, kind: Kind): Promise<string[]> {
  // DISTINCT would read every entry of the index. This hops from one type to the next.
  const found = await db.$queryRaw<{ type: string }[]>`
    WITH RECURSIVE types("type") AS (
      SELECT min("type") FROM "Event"
      UNION ALL
      SELECT (SELECT min("type") FROM "Event" WHERE "type" > types."type") FROM types
      WHERE "type" IS NOT NULL
    ) SELECT "type" FROM types WHERE "type" IS NOT NULL`;
  return found.map(({ type }) => type).filter((type) => kindOf(type) === kind);
}

/** Events within days in UTC, both included. */
export async function withinDays(
  db: Tx,
  from?: string,
  to?: string,
): Promise<Prisma.EventWhereInput> {
  const first = from ? storable(Date.parse(`${from}T00:00:00.000Z`)) : undefined;
  const last = to ? storable(Date.parse(`${to}T23:59:59.999Z`)) : undefined;
  const beyond = (edge: Date, ms: number): Date => storable(edge.getTime() + ms);
  const earlier =
    first &&
    (await db.event.findFirst({
      where: { at: { lt: beyond(first, -SLACK_MS) } },
      orderBy: { at: "desc" },
    }));
  const later =
    last &&
    (await db.event.findFirst({
      where: { at: { gt: beyond(last, SLACK_MS) } },
      orderBy: { at: "asc" },
    }));
  return { at: { gte: first, lte: last }, seq: { gt: earlier?.seq, lt: later?.seq } };
}

/** Past the year 9999 a date would not sort in SQLite, and PostgreSQL has no year 0. */
function storable(ms: number): Date {
  return new Date(Math.max(0, Math.min(ms, LAST_MS)));
}

function kindOf(type: string): string {
  const holds = (prefix: string): boolean => type.startsWith(`${prefix}.`);
  return Object.entries(KINDS).find(([, { prefixes }]) => prefixes.some(holds))?.[0] ?? "other";
}
