import { type Constraint, isSameLine } from "@/lib/engine/rules";
import { type Effect, isHarmless, ofKind } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import { reveal } from "./characters";
import { callsMeeting } from "./command-rules";
import { narrowedDeletions, raisedRetention } from "./narrowing";
import type { Judgement } from "./operation";
import { retentionsOf } from "./retention";

/** Each guess costs one more check, which a denial of more files should not wait for. */
const MAX_FILES = 10_000;

/** The nearest command that is not denied, and does nothing that the denied one would not do. */
export async function suggest(
  command: string,
  { assessment, theCase }: Judgement,
  judge: (command: string) => Promise<Judgement>,
): Promise<string | undefined> {
  const { reasons, affected } = assessment;
  // What is denied without a statement, such as ruin, has no smaller form worth offering.
  const isRuled = reasons.every(({ line }) => line !== undefined);
  if (!theCase || !isRuled || affected.length > MAX_FILES) return undefined;
  const broken = citedIn(assessment, theCase.policy.constraints);

  const { effects, invocations, policy } = theCase;
  const prunes = retentionsOf(effects).length > 0;
  // A deletion may be reworded, which must not be a way around a statement about its wording.
  const isNamed = policy.constraints.some((rule) => {
    const named = rule.kind === "only" ? rule.scope : rule;
    if (rule.kind === "allow_run" || named === "anything" || !("command" in named)) return false;
    return callsMeeting(named, invocations).calls.length > 0;
  });
  if (!prunes && (isNamed || !onlyDeletes(effects))) return undefined;
  const guesses = prunes
    ? raisedRetention(command, broken)
    : await narrowedDeletions(command.trim(), broken, affected, theCase);

  for (const guess of guesses.filter((it) => it !== command && reveal(it) === it)) {
    const { assessment: trial, theCase: { effects: lesser = [] } = {} } = await judge(guess);
    if (trial.verdict === "deny" || !changesNoMore(lesser, effects)) continue;
    if (trial.verdict === "ask" && citedIn(trial, broken).length > 0) continue;
    const deletesSome = trial.exact && trial.affected.length > 0 && onlyDeletes(lesser);
    if (prunes ? prunesNoMore(lesser, effects) : deletesSome) return guess;
  }
  return undefined;
}

function citedIn({ reasons }: Assessment, rules: Constraint[]): Constraint[] {
  return rules.filter((rule) => reasons.some((reason) => isSameLine(reason, rule)));
}

function onlyDeletes(effects: Effect[]): boolean {
  return effects.every((it) => isHarmless(it) || ("change" in it && it.change === "delete"));
}

function changesNoMore(lesser: Effect[], original: Effect[]): boolean {
  const certain = ofKind(original, "change").filter((it) => it.certain);
  const known = new Set(certain.map(({ change, path }) => `${change} ${path}`));
  return ofKind(lesser, "change").every(({ change, path }) => known.has(`${change} ${path}`));
}

function prunesNoMore(lesser: Effect[], original: Effect[]): boolean {
  const [raised, before] = [retentionsOf(lesser), retentionsOf(original)];
  if (ofKind(lesser, "unknown").length > 0 || raised.length !== before.length) return false;
  return before.every(({ store, keepsMs = 0, keepsCount = 0 }, index) => {
    const it = raised[index];
    return (
      it?.store === store && (it.keepsMs ?? 0) >= keepsMs && (it.keepsCount ?? 0) >= keepsCount
    );
  });
}
