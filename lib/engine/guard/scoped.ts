// A statement with `in`, `using` or an exception is checked like any other, against the part of a
// case that it is about.
import { onceEach } from "@/lib/base";
import { type Constraint, describeReach, isRestriction, isScoped } from "@/lib/engine/rules";
import {
  type Effect,
  type Invocation,
  isHarmless,
  isKnown,
  lineage,
  ofKind,
} from "@/lib/engine/shell";
import { sameWord, usualSpelling } from "./call-patterns";
import { Changes } from "./changes";
import { callsMeeting, isSurelyUsing } from "./command-rules";
import type { Case, Concern } from "./concern";
import { meetsQuery } from "./query-rules";
import { Region } from "./region";

type Check = (part: Case) => Promise<Concern[]>;

const UNPLACED = "Its target is in no environment that Belay knows, so it meets the rules of all.";
const SWITCHED_OFF = /=(false|none|)$/i;

const byScope = onceEach((constraints: Constraint[]) => ({
  scoped: constraints.filter(isScoped),
  everywhere: constraints.filter((it) => !isScoped(it)),
}));

/** Runs `check` once for all the statements that hold everywhere, and once for each of the others. */
export function inEachScope(theCase: Case, check: Check): Promise<Concern[]> {
  const { scoped } = byScope(theCase.policy.constraints);
  return scoped.length === 0 ? check(theCase) : scopeByScope(theCase, check);
}

async function scopeByScope(theCase: Case, check: Check): Promise<Concern[]> {
  const { policy } = theCase;
  const { scoped, everywhere } = byScope(policy.constraints);
  const under = (constraints: Constraint[]): Case => ({
    ...theCase,
    policy: { ...policy, constraints },
  });

  const concerns = await check(under(everywhere));
  for (const rule of scoped.filter(isRestriction)) {
    if (rule.unlessIncident && policy.isInIncident) continue;
    const part = await narrow(under([rule]), rule);
    for (const concern of (await check(part)).filter(({ line }) => line === rule.line)) {
      const message = `${concern.message} This holds ${describeReach(rule)}.`;
      concerns.push({
        ...concern,
        message: isPlaced(part, rule) ? message : `${message} ${UNPLACED}`,
      });
    }
  }
  return concerns;
}

/** Whether a permission's `in` and `using` are known to take in the effect. */
export function isWithinReach({ environments }: Case, rule: Constraint, effect: Effect): boolean {
  const isUsing = !rule.using || lineage(effect.by).some((call) => isSurelyUsing(rule, call));
  return isUsing && (!rule.in || environments.isOnlyIn(rule, environments.ofEffect(effect)));
}

export async function narrow(theCase: Case, rule: Constraint): Promise<Case> {
  const { environments, disk } = theCase;
  const spared = await Promise.all(
    (rule.outside ?? []).map((it) => Region.withoutAliases(disk, it)),
  );
  const isSpared = (effect: Effect): boolean =>
    "path" in effect && spared.some((it) => it.spells(effect.path));
  const reached = new Set(
    [undefined, ...theCase.invocations].filter(
      (call) => holdsFor(rule, call) && environments.mayBeAt(rule, call),
    ),
  );
  const counts = (effect: Effect): boolean =>
    reached.has(effect.by) &&
    !isSpared(effect) &&
    environments.mayBeIn(rule, environments.ofEffect(effect));

  // A call that does something counts by what it does, and any other by where it runs.
  const doing = new Map<Invocation, boolean>();
  for (const effect of theCase.effects.filter((it) => !isHarmless(it)))
    for (const call of lineage(effect.by)) doing.set(call, doing.get(call) || counts(effect));
  const effects = theCase.effects.filter(counts);
  const invocations = theCase.invocations.filter(
    (call) =>
      doing.get(call) ??
      (reached.has(call) && environments.mayBeIn(rule, environments.ofCall(call))),
  );
  return { ...theCase, effects, invocations, changes: new Changes(ofKind(effects, "change")) };
}

/** Whether a restriction is about the call, and no exception spares it. Without one, the shell itself acts. */
function holdsFor(rule: Constraint, call?: Invocation): boolean {
  const { using, unlessWith, unlessAfter } = rule;
  const about = using ? callsMeeting({ command: using }, lineage(call)).calls : [call];
  if (unlessAfter && callsMeeting({ command: unlessAfter }, passedBefore(call)).certain)
    return false;
  const isSpared = (it?: Invocation): boolean =>
    !!unlessWith && !!it && (hasKeyword(rule, it, unlessWith) ?? hasWord(it, unlessWith));
  return !about.every(isSpared);
}

/** A check on one machine says nothing about another. */
function passedBefore(call?: Invocation): Invocation[] {
  return lineage(call)
    .flatMap((it) => it.after ?? [])
    .filter((it) => it.elsewhere === call?.elsewhere);
}

/** For a ban on SQL, every statement that it meets must hold the word. Undefined for any other ban. */
function hasKeyword(rule: Constraint, call: Invocation, wanted: string): boolean | undefined {
  if (!("command" in rule) || !/^\w+$/.test(wanted)) return undefined;
  const met = (call.queries ?? [])
    .flatMap((query) => [
      { ...query, statements: [] },
      ...query.statements.map((it) => ({ language: query.language, statements: [it] })),
    ])
    .filter((it) => meetsQuery(rule.command.split(" "), it) !== "no");
  if (met.length === 0) return undefined;
  return met.every(({ statements: [it] }) => it?.split(" ").includes(wanted.toLowerCase()));
}

function hasWord({ args, operands = args }: Invocation, wanted: string): boolean {
  if (!wanted.startsWith("-"))
    return operands.some((it) => isKnown(it) && !it.startsWith("-") && sameWord(wanted, it));
  // After `--`, the words are another program's.
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = own.findLastIndex((it) =>
    sameWord(usualSpelling(wanted), usualSpelling(it.replace(/=.*/s, ""))),
  );
  return at !== -1 && !SWITCHED_OFF.test(own[at] ?? "") && own[at + 1] !== "";
}

function isPlaced({ environments, effects, invocations }: Case, rule: Constraint): boolean {
  const placements = [
    ...effects.map((it) => environments.ofEffect(it)),
    ...invocations.map((it) => environments.ofCall(it)),
  ];
  return (
    !rule.in ||
    placements.some(
      ({ sure, isUnplaced }) => !isUnplaced && sure.some((it) => rule.in?.includes(it)),
    )
  );
}
