// A statement with `in` or `outside` is checked like any other, against the part of a case that it is about.
import { type Constraint, isScoped } from "@/lib/engine/rules";
import { type Effect, type Invocation, lineage, ofKind } from "@/lib/engine/shell";
import { Changes } from "./changes";
import type { Case, Concern } from "./concern";
import { isHarmless } from "./permissions";
import { Region } from "./region";

const UNPLACED =
  "Its target is in no environment that Belay knows, so the rules of every one hold.";

/** Runs `check` once for all the statements that hold everywhere, and once for each of the others. */
export async function inEachScope(
  theCase: Case,
  check: (part: Case) => Promise<Concern[]>,
): Promise<Concern[]> {
  const { policy, environments } = theCase;
  const scoped = policy.constraints.filter(isScoped);
  if (scoped.length === 0) return check(theCase);
  const under = (constraints: Constraint[]): Case => ({
    ...theCase,
    policy: { ...policy, constraints },
  });

  const concerns = await check(under(policy.constraints.filter((it) => !isScoped(it))));
  for (const rule of scoped) {
    const part = await narrow(under([rule]), rule);
    const { effects, invocations } = part;
    const placements = [
      ...effects.filter((it) => !isHarmless(it)).map((it) => environments.ofEffect(it)),
      ...invocations.map((it) => environments.ofCall(it)),
    ];
    const known = rule.in?.find((name) => placements.some(({ sure }) => sure.includes(name)));
    const note = rule.in && (known ? `This is in ${known}.` : UNPLACED);
    for (const concern of await check(part)) {
      if (concern.line === rule.line)
        concerns.push({ ...concern, message: [concern.message, note].filter(Boolean).join(" ") });
    }
  }
  return concerns;
}

async function narrow(theCase: Case, rule: Constraint): Promise<Case> {
  const { environments, disk } = theCase;
  const spared = await Promise.all(
    (rule.outside ?? []).map((it) => Region.withoutAliases(disk, it)),
  );
  const isSpared = (effect: Effect): boolean =>
    "path" in effect && spared.some((it) => it.spells(effect.path));
  const counts = (effect: Effect): boolean =>
    !isSpared(effect) && environments.mayBeIn(rule, environments.ofEffect(effect));

  // A call that does something counts by what it does, and any other by where it runs.
  const doing = new Map<Invocation, boolean>();
  for (const effect of theCase.effects.filter((it) => !isHarmless(it)))
    for (const call of lineage(effect.by)) doing.set(call, doing.get(call) || counts(effect));
  const effects = theCase.effects.filter(counts);
  const invocations = theCase.invocations.filter(
    (call) => doing.get(call) ?? environments.mayBeIn(rule, environments.ofCall(call)),
  );
  return { ...theCase, effects, invocations, changes: new Changes(ofKind(effects, "change")) };
}
