import { hasGlob } from "@/lib/shell/glob";
import { isWithin } from "@/lib/shell/paths";
import type { Constraint, Section } from "../types";

/** The kinds of statement that say all that one of prose says, besides its own kind. */
const STRONGER: Partial<Record<Constraint["kind"], Constraint["kind"]>> = {
  forbid_delete: "protect",
  forbid_write: "protect",
  confirm_delete: "protect",
  confirm_change: "protect",
  confirm: "forbid",
};

/**
 * Gives a sentence the statement that it repeats, in place of a constraint of its own. A waiver
 * lifts one constraint, so a rule that is said twice could otherwise never be waived.
 */
export function shareStatements(sections: Section[], stated: Constraint[]): void {
  const byRule = new Map(stated.map((it) => [keyOf(it), it]));
  const byHeading = new Map<string, Section["passages"]>();
  for (const { id, passages } of sections) {
    // A long section is cut into parts, whose ids end in a number.
    const heading = id.replace(/\.\d+$/, "");
    byHeading.set(heading, (byHeading.get(heading) ?? []).concat(passages));
  }
  for (const passages of byHeading.values()) {
    const near = passages.flatMap((it) => (it.language === "belay" ? it.constraints : []));
    for (const passage of passages.filter(({ language }) => language !== "belay")) {
      const shared = passage.constraints.map(
        (it) => byRule.get(keyOf(it)) ?? near.find((other) => restates(other, it)) ?? it,
      );
      passage.constraints = [...new Set(shared)];
    }
  }
}

/** Whether a statement covers what the sentence says, or says which files it means. */
function restates(statement: Constraint, worded: Constraint): boolean {
  if (statement.kind !== worded.kind && statement.kind !== STRONGER[worded.kind]) return false;
  if ("command" in statement && "command" in worded) {
    return `${worded.command} `.startsWith(`${statement.command} `);
  }
  if (!("path" in statement && "path" in worded)) return false;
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
