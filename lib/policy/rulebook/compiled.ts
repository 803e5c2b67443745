// A large rule file takes seconds to compile. So each text is compiled once, and in slices.
import { type BelayError, each, inSlices, sha256, type Steps } from "@/lib/base";
import {
  compileSteps,
  indexSections,
  meaningOf,
  readSettings,
  type RuleSet,
  type RuleSources,
  statedSteps,
} from "@/lib/engine/rules";

export interface Compiled {
  /** Shared, so never alter it. */
  rules: RuleSet;
  /** The first statement that was refused. */
  mistake?: BelayError;
}

/** Each entry lasts for as long as anything holds its rules. */
const byText = new Map<string, WeakRef<RuleSet>>();
/** Held until the next, as a text is checked first and then opened as a stored version. */
const newest: RuleSet[] = [];
const mistakes = new WeakMap<RuleSet, BelayError | undefined>();

export function compileInSlices(sources: RuleSources): Promise<Compiled> {
  return inSlices(compileOnce(sources));
}

/** Throws at a mistake in the rules or in the settings beside them. */
export async function compileChecked(sources: RuleSources): Promise<RuleSet> {
  const { rules, mistake } = await compileInSlices(sources);
  if (mistake) throw mistake;
  if (rules.settings.length > 0) await inSlices(indexSections(rules));
  readSettings(rules);
  return rules;
}

function* compileOnce({ root, documents, settings, skipped }: RuleSources): Steps<Compiled> {
  const sources = { root, documents, settings, skipped };
  const key = sha256(JSON.stringify(sources));
  yield;
  const known = byText.get(key)?.deref();
  if (known) return { rules: known, mistake: mistakes.get(known) };

  let mistake: BelayError | undefined;
  const rules = yield* compileSteps(sources, (error) => (mistake ??= error), true);
  // These are remembered, which makes it quick to compare two versions.
  yield* each(yield* statedSteps(rules), meaningOf);

  for (const [other, it] of byText) if (!it.deref()) byText.delete(other);
  byText.set(key, new WeakRef(rules));
  mistakes.set(rules, mistake);
  newest[0] = rules;
  return { rules, mistake };
}
