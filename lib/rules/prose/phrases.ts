import { CONDITIONS, FILLERS, JOINERS, VERBS, type Clause, type Force } from "./clauses";
import { has, is, type Token } from "./tokens";

/** Verbs with the things that they act on, as in "edit or delete `a` and `b`". */
export interface Phrase {
  force: Force;
  verbs: Token[];
  targets: Target[];
  /** Whether its object is something that Belay cannot name, as in "commit secrets". */
  isVague: boolean;
  isByHand: boolean;
  /** The kind of thing that its targets name, as in "the `orders` table". */
  resource?: string;
}

export interface Target extends Token {
  /** A literal that narrows it, as in "`git push` with `--force`" or "`*.log` in `/var`". */
  partner?: Token;
}

/** A phrase keeps its force only if every word of it is understood. */
export function toPhrases({ force, body }: Clause, inherited: Token[] = []): Phrase[] {
  const end = body.findIndex((token, at) => {
    return is(token, ...CONDITIONS) && has(body.slice(0, at), "literal", ...VERBS);
  });
  const isConditional = has(body, ...CONDITIONS);
  return splitPhrases(body.slice(0, end === -1 ? undefined : end)).flatMap((tokens) => {
    return readPhrase(tokens, isConditional ? "confirm" : force, inherited) ?? [];
  });
}

/** A verb after a joiner starts a new phrase, once the last one has an object. */
function splitPhrases(body: Token[]): Token[][] {
  const phrases: Token[][] = [[]];
  for (const token of body) {
    const phrase = phrases.at(-1) ?? [];
    const last = phrase.findLast((it) => !is(it, ...FILLERS));
    const verbAt = phrase.findLastIndex((it) => is(it, ...VERBS));
    const hasObject = has(phrase.slice(verbAt + 1), "literal", "unknown", "branch");
    if (is(token, ...VERBS) && is(last, ...JOINERS) && hasObject) phrases.push([token]);
    else phrase.push(token);
  }
  return phrases;
}

function readPhrase(tokens: Token[], force: Force, inherited: Token[]): Phrase | undefined {
  const isByHand = has(tokens, "byHand");
  const phrase: Phrase = { force, verbs: [], targets: [], isVague: false, isByHand };
  const words = tokens.filter((it) => !is(it, ...FILLERS));
  const start = words.findIndex((it) => !is(it, ...CONDITIONS, "colon", "break") && !isAdverb(it));
  if (words.slice(0, start).some(isAdverb)) phrase.force = "confirm";
  // "Never forget to run `x`" is about forgetting.
  if (!is(words[start], "literal", "place", "with", "example", ...VERBS)) {
    const isOpen = start === -1 || (inherited.length > 0 && has(words, "example"));
    if (!isOpen) return undefined;
  }

  /** Whether unknown words stand in this item of the list. */
  let isHazy = false;
  for (const [at, token] of words.entries()) {
    const [previous, last] = [words[at - 1], phrase.targets.at(-1)];
    if (at < start || is(token, "place", "with", "example", "colon")) continue;
    if (is(token, ...JOINERS)) {
      isHazy &&= !last;
    } else if (is(token, ...VERBS) && (phrase.verbs.length === 0 || is(previous, ...JOINERS))) {
      if (isHazy) phrase.force = "confirm";
      phrase.verbs.push(token);
      isHazy = false;
    } else if (is(token, "act") && is(previous, "act", "run")) {
      // "Use force push" names the act, where "amend commits" names its object.
      if (is(previous, "run")) phrase.verbs.push(token);
    } else if (is(token, "resource")) {
      phrase.resource = token.value;
    } else if (!is(token, "literal", "branch")) {
      phrase.isVague ||= !last && !has(words.slice(0, at), "place", "with") && !isAdverb(token);
      isHazy = true;
    } else if (last && !is(previous, ...JOINERS, "example")) {
      // What comes after the targets says where or how, and is itself no target.
      if (isHazy) break;
      if (last.partner) phrase.force = "confirm";
      last.partner = token;
    } else {
      const isExample = is(previous, "example", "colon") || is(words[at - 2], "example");
      if (isHazy && !(isExample && !has(words.slice(0, at), "place"))) phrase.force = "confirm";
      phrase.targets.push({ ...token });
      isHazy = false;
    }
  }
  if (isHazy) phrase.force = "confirm";
  if (phrase.verbs.length === 0) phrase.verbs = inherited;
  // Under "Never edit these:", an item that says to run something is the way to do it.
  else if (inherited.some((it) => !is(it, "run")) && has(phrase.verbs, "run")) return undefined;
  return phrase;
}

function isAdverb({ role, text }: Token): boolean {
  return role === "unknown" && /^[a-z]{3,}ly$/i.test(text) && !/pply$/i.test(text);
}
