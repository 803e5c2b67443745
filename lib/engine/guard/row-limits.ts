// The `limit_table` statement: how many rows one command may change or delete.
import { formatNumber, plural } from "@/lib/base";
import type { Constraint } from "@/lib/engine/rules";
import { type EffectOf, type Invocation, ofKind } from "@/lib/engine/shell";
import { breach, type Case, type Concern, doubt } from "./concern";
import type { ChangedRows } from "./foreseen";
import { foreseenOf, needsPreview } from "./foresight";
import { actsOn, compareName } from "./named-rules";

type RowLimit = Extract<Constraint, { kind: "limit_rows" }>;

export function checkRowLimits(theCase: Case): Concern[] {
  const losses = ofKind(theCase.effects, "act").filter(({ harm }) => harm === "data-loss");
  return theCase.policy.constraints.flatMap((rule) =>
    rule.kind === "limit_rows" ? (checkLimit(rule, losses, theCase) ?? []) : [],
  );
}

function checkLimit(rule: RowLimit, losses: EffectOf<"act">[], theCase: Case): Concern | undefined {
  const { table, maxRows } = rule;
  const where = table === "*" ? "" : ` in ${table}`;
  const most = `one command may change at most ${plural(maxRows, "row")}${where}`;

  // A change to any table may cascade into this one, so all SQL is counted.
  const sqlCalls = [...new Set(losses.map(({ by }) => by).filter(runsSql))];
  const counts = [...new Set(sqlCalls.flatMap((call) => foreseenOf(theCase, call)))];
  const isLimited = (name: string): boolean => compareName("table", table, name) !== "no";
  const changed = counts
    .flatMap(({ rows = [] }) => rows)
    .flatMap((it): ChangedRows | [] => {
      if ([it.table, ...(it.partOf ?? [])].some(isLimited)) return it;
      return it.partitions?.some(isLimited) ? { ...it, atLeast: 0, isExact: false } : [];
    });
  const total = (of: (rows: ChangedRows) => number | undefined): number =>
    changed.reduce((sum, it) => sum + (of(it) ?? 0), 0);

  const isCounted = changed.every(({ isExact }) => isExact);
  const atLeast = total((it) => it.atLeast);
  if (atLeast > maxRows) {
    const rows = `${isCounted ? "" : "at least "}${formatNumber(atLeast)}`;
    return breach(rule, `Would change ${rows} rows; ${most}.`);
  }
  const unsure = `Belay cannot count all the rows that it changes; ${most}.`;
  const others = losses.filter(({ by }) => !runsSql(by));
  if (others.some((it) => actsOn(it, { resource: "table", name: table }) !== "no"))
    return doubt(rule, unsure);
  if (sqlCalls.some((call) => foreseenOf(theCase, call).length === 0))
    return needsPreview(rule, `Its rows are not counted yet; ${most}.`);
  // A procedure or a DO block may change any rows.
  const isHidden = ofKind(theCase.effects, "unknown").some(
    ({ by, minor }) => !minor && runsSql(by),
  );
  return isCounted && !isHidden && counts.every(({ isWhole }) => isWhole)
    ? undefined
    : doubt(rule, unsure);
}

function runsSql(call: Invocation | undefined): call is Invocation {
  return /(psql|mysql|mariadb|sqlite3)$/.test(call?.program ?? "");
}
