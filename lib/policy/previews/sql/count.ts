// Counts the rows of queries within a second or so, and falls back to what can be had sooner.
import { messageOf } from "@/lib/base";
import type { Query, Table } from "./dialects/dialect";
import { type Answer, failed, type Session } from "./session";
import type { Count } from "./shown";

const COUNT_MS = 700;
const GLANCE_MS = 250;
/** A count that is cut off here ends early if many rows match, and proves that they do. */
const MOST_AT_A_GLANCE = 100_000;
const MOST_FOR_TOTAL = 1_000_000;
const NOT_PERMITTED = /permission denied for|command denied to/;

export interface Counted {
  count?: Count;
  /** What is proved, whatever `count` estimates. */
  atLeast: number;
}

/** The first is counted by itself, so that a slow cascade does not cost the figure that matters most. */
export async function countAll(
  session: Session,
  [first = "", ...rest]: string[],
  mayRead: boolean,
): Promise<Counted[]> {
  const own = mayRead ? await countRows(session, [first]) : undefined;
  if (!own) return estimateRows(session, [first, ...rest], mayRead);
  if (rest.length === 0) return own;
  // A foreign key also changes tables that the login may not read.
  const others = await countRows(session, rest).catch((error) => {
    if (!NOT_PERMITTED.test(messageOf(error))) throw error;
    return rest.map((): Counted => ({ atLeast: 0 }));
  });
  return [...own, ...(others ?? (await estimateRows(session, rest, false)))];
}

/** All rows of a table. That is only nice to have, so a large one's are taken from the statistics. */
export async function countTotal(
  session: Session,
  name: string,
  { rows, locksOnRead }: Table,
): Promise<Count | undefined> {
  const estimate = rows ? ({ rows, basis: "estimated" } as const) : undefined;
  if (locksOnRead || (rows ?? 0) > MOST_FOR_TOTAL) return estimate;
  const [answer] = await session.ask([{ sql: `SELECT count(*) FROM ${name}`, limitMs: GLANCE_MS }]);
  const [counted] = numbersIn(answer, 1) ?? [];
  return counted === undefined ? estimate : { rows: counted, basis: "counted" };
}

/** One result for each query. They are counted together, so that all see the same moment. */
async function countRows(session: Session, queries: string[]): Promise<Counted[] | undefined> {
  const [answer] = await session.ask([{ sql: countOf(queries), limitMs: COUNT_MS }]);
  return numbersIn(answer, queries.length)?.map((rows) => ({
    count: { rows, basis: "counted" },
    atLeast: rows,
  }));
}

/** The planner's figures. With `mayRead`, the first query is also counted up to a limit. */
async function estimateRows(
  session: Session,
  queries: string[],
  mayRead: boolean,
): Promise<Counted[]> {
  const { estimate } = session.dialect;
  const quickly = (sql: string): Query => ({ sql, limitMs: GLANCE_MS });
  const plans = estimate ? queries.map((it) => quickly(estimate.sql(it))) : [];
  const capped = `SELECT 1 AS one FROM (${queries[0]}) AS every LIMIT ${MOST_AT_A_GLANCE}`;
  const asked = [...plans, ...(mayRead ? [quickly(countOf([capped]))] : [])];
  const answers = asked.length > 0 ? await session.ask(asked) : [];
  const [seen] = (mayRead ? numbersIn(answers.at(-1), 1) : undefined) ?? [];
  return queries.map((_, index) => {
    const atLeast = index === 0 ? (seen ?? 0) : 0;
    if (index === 0 && seen !== undefined && seen < MOST_AT_A_GLANCE)
      return { count: { rows: seen, basis: "counted" }, atLeast };
    const guess = estimate?.read(answers[index]?.text ?? "");
    if (guess !== undefined && guess >= atLeast)
      return { count: { rows: guess, basis: "estimated" }, atLeast };
    return atLeast > 0 ? { count: { rows: atLeast, basis: "at_least" }, atLeast } : { atLeast };
  });
}

function countOf(queries: string[]): string {
  return `SELECT ${queries.map((it) => `(SELECT count(*) FROM (${it}) AS counted)`).join(", ")}`;
}

/** Undefined if time ran out. Any other failure would be the statement's too, so it ends the preview. */
function numbersIn(answer: Answer | undefined, count: number): number[] | undefined {
  if (answer?.failure?.isOutOfTime) return undefined;
  const numbers = /^\d+([|\t]\d+)*$/m
    .exec(answer?.text ?? "")?.[0]
    .split(/\D/)
    .map(Number);
  if (answer?.failure || numbers?.length !== count) throw failed(answer?.failure?.why);
  return numbers;
}
