// Condensing only picks sentences. It never rewords one.
import { BINDING, plain } from "../passages";
import type { Passage } from "../types";

/** From most to least text. The last is only for when nothing more fits. */
export const FIDELITIES = ["full", "medium", "low", "constraints"] as const;
export type Fidelity = (typeof FIDELITIES)[number];

const SENTENCE_END = /(?<=[.!?][*_)"”]{0,3} )(?<!\b(?:e\.g|i\.e|vs)\. )(?=\P{Ll})|(?<=[。！？])/u;
/** Softer than what makes a passage a constraint, as a doubtful sentence should stay. */
const RESTRICTS =
  /\b(no|not|only|avoid|keep|leave|unless|except|instead|should|before|until|without|requires?|required|ensure|make sure|stop|ask)\b|n't\b|[不勿别仅只须需先]|保留|避免|除非|应该|确保/i;
const DETAIL = /[`\d/]|:[*_ ]*$/;
const EXPLAINS = /^(it|this|that|these|they|there|the|an?|because|otherwise)\b|^(因为|这|否则)/i;

/** What a fidelity keeps of a passage's text, which is on one line. May be nothing. */
export function condense(passage: Passage, text: string, fidelity: Fidelity): string {
  const isConstraint = passage.kind === "constraint";
  if (fidelity === "full" || (isConstraint && fidelity === "medium")) return text;
  if (!isConstraint && fidelity === "constraints" && !BINDING.test(plain(text))) return "";
  if (["code", "header", "row"].includes(passage.form)) return text;

  const stays = (sentence: string): boolean => {
    const words = plain(sentence).trim();
    if (BINDING.test(words) || RESTRICTS.test(words)) return true;
    if (isConstraint) return DETAIL.test(words) || !EXPLAINS.test(words);
    return fidelity === "medium" ? DETAIL.test(words) : words.endsWith(":");
  };
  const [first = "", ...others] = sentencesOf(text);
  return (first + others.filter(stays).join("")).trimEnd();
}

/** Neither a step's number nor a full stop inside code ends a sentence. */
function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let isOpen = false;
  let inCode = false;
  for (const [at, part] of text.split(SENTENCE_END).entries()) {
    if (isOpen) sentences[sentences.length - 1] += part;
    else sentences.push(part);
    if (part.split("`").length % 2 === 0) inCode = !inCode;
    isOpen = inCode || (at === 0 && !/\p{L}/u.test(part));
  }
  return sentences;
}
