import { each, groupBy, type Steps } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { compareSteps, statedConstraints } from "../compare";
import { describeConstraint } from "../describe";
import { isUnsettled } from "../kinds";
import { revealHidden } from "../lint/hidden";
import { quote } from "../lint/subject";
import type { RuleSet } from "../types";
import { type Advice, adviceOf } from "./advice";

/** So that a word which every rule has does not make the search quadratic. */
const MAX_CANDIDATES_PER_TERM = 50;

/** What a rewrite loses, each as a sentence. Empty if the new text says all that the old did. */
export function* lostInRewrite(before: RuleSet, after: RuleSet): Steps<string[]> {
  const { loosened } = yield* compareSteps(statedConstraints(before), statedConstraints(after));
  // What is unsettled is advice, and is compared as that below.
  const enforced = loosened
    .filter((it) => !isUnsettled(it.constraint))
    .map(({ change, constraint }) => {
      const what = change === "removed" ? "loses or weakens" : "adds the permission";
      return `Line ${constraint.line} ${what}: ${describeConstraint(constraint)}`;
    });
  const read = new Set(after.documents.map(({ file }) => file));
  const unread = before.documents
    .filter(({ file }) => !read.has(file) && before.root === after.root)
    .map(({ file }) => `${file} is no longer read.`);
  return [...enforced, ...unread, ...(yield* lostAdvice(before, after))].map((it) =>
    revealHidden(maskText(it)),
  );
}

function* lostAdvice(before: RuleSet, after: RuleSet): Steps<string[]> {
  const [old = [], now = []] = yield* each([before, after], adviceOf);
  const [oldKeys, nowKeys] = [old, now].map((all) => new Set(all.map(({ key }) => key)));
  // A sentence that was there before is another rule, and cannot stand in for this one.
  const postings = now
    .filter(({ key }) => !oldKeys?.has(key))
    .flatMap((advice) => [...advice.targets, ...advice.words].map((term) => ({ term, advice })));
  const byTerm = groupBy(postings, ({ term }) => term);

  return old.flatMap((rule) => {
    const terms = [...rule.targets, ...rule.words];
    if (!rule.isAdvice || terms.length === 0 || nowKeys?.has(rule.key)) return [];
    const near = terms.flatMap((term) => byTerm.get(term)?.slice(0, MAX_CANDIDATES_PER_TERM) ?? []);
    const loss = lossOf(rule, [...new Set(near.map(({ advice }) => advice))]);
    return loss ? `Line ${rule.line}, ${quote(rule.text)}, ${loss}.` : [];
  });
}

/** One rule may have become several, so its heirs are taken together. */
function lossOf(rule: Advice, candidates: Advice[]): string | undefined {
  const shares = (it: Advice): number =>
    rule.words.filter((word) => it.words.includes(word)).length / (rule.words.length || 1);
  const related = candidates.filter(
    (it) => shares(it) >= 0.5 || it.targets.some((target) => rule.targets.includes(target)),
  );
  if (related.length === 0) return "is gone";
  const alike = related.filter((it) => it.isNegated === rule.isNegated);
  if (alike.length === 0)
    return rule.isNegated ? "loses its negation" : "is turned into its opposite";
  const heirs = alike.filter((it) => it.binds || !rule.binds);
  if (heirs.length === 0) return "no longer binds";

  const kept = new Set(heirs.flatMap((it) => [...it.targets, ...it.amounts]));
  const missing = [...rule.targets, ...rule.amounts].filter((it) => !kept.has(it));
  if (missing.length > 0) return `loses ${missing.slice(0, 5).map(quote).join(", ")}`;
  if (rule.isMarked && !heirs.some((it) => it.isMarked)) return "loses its marker";
  if (!rule.hasProviso && heirs.every((it) => it.hasProviso)) return "gains an exception";
  return undefined;
}
