// A rule that is said twice is one rule: it gives one reason for a denial, and one waiver lifts it.
import {
  type Constraint,
  isAllowance,
  isRestriction,
  meaningOf,
  REACH,
  type RuleSet,
} from "@/lib/engine/rules";
import { type Invocation, simpleCommands } from "@/lib/engine/shell";
import { callsMeeting } from "./command-rules";

const firsts = new WeakMap<Constraint[], Constraint[]>();

/** Without the restrictions that an earlier one has said already. */
export function withoutRepeats(constraints: Constraint[]): Constraint[] {
  const first = firstsOf(constraints);
  return constraints.filter((it, index) => first[index] === it);
}

/**
 * Without the constraint at `position`, wherever it is said. The permissions go too: they call a
 * change routine only as long as no statement is broken.
 */
export function withoutRule<Rules extends Pick<RuleSet, "constraints">>(
  rules: Rules,
  position: number,
): Rules {
  const first = firstsOf(rules.constraints);
  const constraints = rules.constraints.filter(
    (it, index) => first[index] !== first[position] && !isAllowance(it),
  );
  return { ...rules, constraints };
}

/** For each constraint, the first that means the same. */
function firstsOf(constraints: Constraint[]): Constraint[] {
  const known = firsts.get(constraints);
  if (known) return known;
  const alike = new Map<string, Constraint[]>();
  const found = constraints.map((rule) => {
    if (!isRestriction(rule)) return rule;
    const key = gistOf(rule);
    const earlier = alike.get(key) ?? [];
    const first = earlier.find((it) => meets(it, rule) && meets(rule, it));
    if (!first) alike.set(key, [...earlier, rule]);
    return first ?? rule;
  });
  firsts.set(constraints, found);
  return found;
}

/** All of its meaning but a command's options, which have several spellings. */
function gistOf(rule: Constraint): string {
  if (!("command" in rule)) return meaningOf(rule);
  const words = simpleCommands(rule.command).map((it) => it.filter((word) => word[0] !== "-"));
  return JSON.stringify([rule.kind, rule.decidedBy, words, REACH.map((key) => rule[key])]);
}

/** Whether the guard would hold the one rule against the other's command. */
function meets(rule: Constraint, other: Constraint): boolean {
  if (!("command" in rule && "command" in other) || rule.command === other.command) return true;
  const calls = simpleCommands(other.command).map(([program, ...args]) => ({ program, args }));
  return callsMeeting(rule, calls as Invocation[]).certain;
}
