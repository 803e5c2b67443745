import { each, type Steps } from "@/lib/base";
import { hasGlob, isWithin } from "@/lib/engine/shell";
import { isScoped } from "../kinds";
import { chaptersOf } from "../passages";
import type { Constraint, Passage } from "../types";

/** The kinds of statement that say all that one of prose says, besides its own kind. */
const STRONGER: Partial<Record<Constraint["kind"], Constraint["kind"]>> = {
  forbid_delete: "protect",
  forbid_write: "protect",
  confirm_delete: "protect",
  confirm_change: "protect",
  confirm: "forbid",
};

/**
 * For each constraint of prose, the statement that it repeats, which then takes its place. A waiver
 * lifts one constraint, so a rule that is said twice could otherwise never be waived.
 */
export function* findRepeats(passages: Passage[]): Steps<Map<Constraint, Constraint>> {
  const statementsIn = (some: Passage[]): Constraint[] =>
    some.flatMap((it) => (it.language === "belay" ? it.constraints : []));
  const repeats = new Map<Constraint, Constraint>();
  const byRule = new Map<string, Constraint>();
  yield* each(passages, (passage) => {
    for (const it of statementsIn([passage])) byRule.set(keyOf(it), it);
  });
  for (const chapter of byRule.size > 0 ? chaptersOf(passages) : []) {
    const near = statementsIn(chapter);
    for (const { language, constraints } of chapter) {
      for (const it of language === "belay" ? [] : constraints) {
        const statement = byRule.get(keyOf(it)) ?? near.find((other) => restates(other, it));
        if (statement) repeats.set(it, statement);
      }
      yield;
    }
  }
  return repeats;
}

/** Whether a statement covers what the sentence says, or says which files it means. */
function restates(statement: Constraint, worded: Constraint): boolean {
  if (isScoped(statement)) return false;
  if (statement.kind !== worded.kind && statement.kind !== STRONGER[worded.kind]) return false;
  if ("command" in statement && "command" in worded) {
    return `${worded.command} `.startsWith(`${statement.command} `);
  }
  if (!("path" in statement && "path" in worded)) return false;
  if ("newest" in worded && !("newest" in statement)) return false;
  const picksFiles =
    isWithin(statement.path, worded.path) && hasGlob(statement.path.slice(worded.path.length));
  const isSamePlace =
    picksFiles ||
    statement.path === worded.path ||
    (statement.kind !== "keep_count" && isWithin(worded.path, statement.path));
  return isSamePlace && strictness(statement) >= strictness(worded);
}

function strictness(rule: Constraint): number {
  if (rule.kind === "keep_newer") return rule.ageMs;
  if (rule.kind === "keep_count") return rule.atLeast;
  return rule.kind === "limit" ? -rule.maxBytes : 0;
}

function keyOf({ file, line, ...rule }: Constraint): string {
  return JSON.stringify(Object.entries(rule).sort());
}
