// Who must answer for a command that waits.
import { onceEach } from "@/lib/base";
import {
  APPROVERS,
  asksPerson,
  type Constraint,
  isGroup,
  isSameLine,
  KEYBOARD,
} from "@/lib/engine/rules";
import { type Effect, isHarmless, lineage } from "@/lib/engine/shell";
import { callsMeeting } from "./command-rules";
import type { Case, Concern } from "./concern";
import { permitsEffect } from "./effect-rules";
import type { Placement } from "./environments";
import { changesMeantBy } from "./path-rules";
import type { Policy } from "./policy";
import { Region } from "./region";
import { isWithinReach, narrow } from "./scoped";

const namingDeciders = onceEach((constraints: Constraint[]) =>
  constraints.filter((it) => it.decidedBy !== undefined),
);

/**
 * `raised` is what the checks hold against the command, and `open` what no permission covers.
 * Undefined where the rules name no decider at all.
 */
export async function findDeciders(
  theCase: Case,
  raised: Concern[],
  open: Effect[],
): Promise<string[] | undefined> {
  const naming = namingDeciders(theCase.policy.constraints);
  if (naming.length === 0) return undefined;
  if (raised.some(({ code }) => code === "not_checked")) return everyDecider(theCase.policy);

  const placements = placementsOf(theCase, raised);
  const met = naming.filter((rule) =>
    rule.kind === "environment"
      ? placements.some((it) => theCase.environments.mayBeIn({ ...rule, in: [rule.name] }, it))
      : raised.some((concern) => isSameLine(concern, rule)),
  );
  const named = met.flatMap(({ decidedBy }) => decidedBy ?? []);
  const isLocal =
    named.length > 0 &&
    named.every((it) => it === KEYBOARD) &&
    (await isAllAtKeyboard(theCase, met, { raised, open, placements }).catch(() => false));
  return isLocal ? [KEYBOARD] : strictestOf([APPROVERS, ...named]);
}

export function namesDeciders({ constraints }: Policy): boolean {
  return namingDeciders(constraints).length > 0;
}

/** For a command that could not be checked, and so may meet any statement. */
export function everyDecider({ constraints }: Policy): string[] | undefined {
  const named = namingDeciders(constraints).flatMap(({ decidedBy }) => decidedBy ?? []);
  return named.length > 0 ? strictestOf([APPROVERS, ...named]) : undefined;
}

/** A group comes on top of the host's approvers, so naming one says both. */
export function strictestOf(deciders: string[]): string[] {
  const groups = [...new Set(deciders.filter(isGroup))].sort();
  if (groups.length > 0) return groups;
  return [deciders.includes(APPROVERS) ? APPROVERS : KEYBOARD];
}

/** A statement can also hold back a read, whose place then counts like that of a change. */
function placementsOf(
  { effects, invocations, environments }: Case,
  raised: Concern[],
): Placement[] {
  const changing = effects.filter((it) => !isHarmless(it));
  const counted = raised.length > 0 || changing.length === 0 ? effects : changing;
  const placements = new Set(counted.map((it) => environments.ofEffect(it)));
  if (changing.length === 0) for (const it of invocations) placements.add(environments.ofCall(it));
  return [...placements];
}

interface Waiting {
  raised: Concern[];
  open: Effect[];
  placements: Placement[];
}

/** Like a permission, the keyboard holds only for what it is known to take in. */
async function isAllAtKeyboard(
  theCase: Case,
  met: Constraint[],
  { raised, open, placements }: Waiting,
): Promise<boolean> {
  const { environments, policy } = theCase;
  const names = met.flatMap((it) => (it.kind === "environment" ? it.name : []));
  const isLocal = (placement: Placement): boolean =>
    environments.isOnlyIn({ in: names }, placement);
  const isAllLocal = placements.length > 0 && placements.every(isLocal);
  const isAnswerable = (concern: Concern): boolean => {
    const rules = policy.constraints.filter((it) => isSameLine(concern, it));
    return (
      rules.length > 0 &&
      rules.every(
        (it) =>
          asksPerson(it) &&
          (isAllLocal ||
            (it.decidedBy === KEYBOARD && (!it.in || placements.every((at) => !at.isUnplaced)))),
      )
    );
  };
  if (!raised.every(isAnswerable)) return false;
  if (open.some((it) => it.kind === "unknown" && it.unseen)) return false;

  let rest = open.filter((it) => !isLocal(environments.ofEffect(it)));
  for (const rule of met.filter(asksPerson)) {
    const reached = new Set((await narrow(theCase, rule)).effects);
    const isAbout = await subjectOf(rule, theCase);
    rest = rest.filter(
      (it) => !(reached.has(it) && isWithinReach(theCase, rule, it) && isAbout(it)),
    );
  }
  return rest.length === 0;
}

/** Tells the effects that a statement asks about from the rest of the command. */
async function subjectOf(
  rule: Constraint,
  { invocations, disk }: Case,
): Promise<(effect: Effect) => boolean> {
  if (rule.kind === "ask_effect") return (effect) => permitsEffect([rule], effect);
  if (rule.kind === "confirm") {
    const { calls, certain } = callsMeeting(rule, invocations);
    return ({ by }) => certain && lineage(by).some((call) => calls.includes(call));
  }
  if (!("path" in rule)) return () => false;
  const region = await Region.withoutAliases(disk, rule.path);
  if (rule.kind === "confirm_read") return (it) => it.kind === "secret" && region.spells(it.what);
  const changes = changesMeantBy(rule);
  return (it) => "change" in it && (changes?.includes(it.change) ?? true) && region.spells(it.path);
}
