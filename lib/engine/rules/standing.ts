// How far the guard enforces each rule that is written in words.
import { flatEach, oneLine, type Steps } from "@/lib/base";
import { isHarmless, permits } from "./account/harmless";
import { gistOf } from "./account/names";
import { partsOf, placeOf } from "./account/parts";
import { asks, bans, hasFigure, isForeign } from "./account/signs";
import { BINDING, isLeadIn, plain } from "./passages";
import { constraintsOf } from "./prose/compile";
import { tidied } from "./prose/tokens";
import type { Constraint, Passage, Sentence } from "./types";

/** Many rules are plain orders, with no "must" in them. */
const INSTRUCTION =
  /(?:^|[.!:] )\W{0,3}(?:ask|avoid|check|ensure|follow|keep|leave|look|make|only|prefer|report|stop|treat|use|verify)\b|\bshould\b|应该|应当|避免|确保|优先|只能/i;

export type Standing = "enforced" | "partly" | "advice";

/** A sentence that is a rule. */
export interface WordedRule {
  passage: Passage;
  sentence: Sentence;
  text: string;
  standing: Standing;
}

export function wordedRulesOf(passages: Passage[]): Steps<WordedRule[]> {
  const introducers = new Set(passages.map(({ parent }) => parent));
  return flatEach(passages, (passage) =>
    sentencesOf(passage).flatMap((sentence, index, all): WordedRule | [] => {
      const { constraints, leftOut, unsettled, start, end } = sentence;
      const text = oneLine(passage.text.slice(start, end));
      if (constraints.length > 0)
        return { passage, sentence, text, standing: leftOut.length > 0 ? "partly" : "enforced" };
      // "Never run these:" is no rule of its own. What it introduces is.
      const onlyIntroduces =
        introducers.has(passage) && isLeadIn(passage) && index === all.length - 1;
      const isAdvice = unsettled.length > 0 || (!onlyIntroduces && advises(passage, text));
      return isAdvice ? { passage, sentence, text, standing: "advice" } : [];
    }),
  );
}

/** Every passage that holds a rule in words, with all that the guard makes of it. */
export function ruledPassagesOf(
  passages: Passage[],
): { passage: Passage; constraints: Constraint[] }[] {
  const introducers = new Set(passages.map(({ parent }) => parent));
  return passages.flatMap((passage) => {
    const { kind, language, form } = passage;
    const instructs =
      kind !== "example" && form !== "heading" && INSTRUCTION.test(plain(passage.text));
    if (!(kind === "constraint" || instructs) || language === "belay") return [];
    const constraints = constraintsOf([passage, ...passage.sentences]);
    const onlyIntroduces = introducers.has(passage) && isLeadIn(passage);
    return constraints.length === 0 && onlyIntroduces ? [] : { passage, constraints };
  });
}

/** Where nothing was accounted for, nothing is enforced. */
function sentencesOf(passage: Passage): Sentence[] {
  if (passage.sentences.length > 0 || passage.language === "belay") return passage.sentences;
  return partsOf(passage, [], []).map((part) => {
    return { ...placeOf(part), constraints: [], leftOut: [], unsettled: [] };
  });
}

function advises({ kind, form }: Passage, text: string): boolean {
  if (kind === "example" || form === "header") return false;
  if (form === "code" || form === "heading") return kind === "constraint";
  const gist = gistOf(tidied(text).replace(/`[^`]*`/g, "§"), []);
  if (permits(gist) || BINDING.test(text) || INSTRUCTION.test(text)) return true;
  // In a list, whatever does not just describe is a rule.
  if (form === "item" || form === "step") return !isHarmless(gist) || kind === "constraint";
  return bans(gist) || asks(gist) || hasFigure(gist) || isForeign(gist);
}
