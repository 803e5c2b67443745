import type { Role } from "./lexicon";
import { has, is, splitAt, type Token } from "./tokens";

export type Force = "forbid" | "confirm";

/** Words that a ban or a call for approval governs. */
export interface Clause {
  force: Force;
  body: Token[];
  /** Whether the sentence ends with it, so that a list below may go on with it. */
  isLast: boolean;
}

export const VERBS: Role[] = ["run", "change", "write", "delete", "restart", "stop", "act"];
export const CONDITIONS: Role[] = ["condition", "exception", "before", "beforehand", "consent"];
export const JOINERS: Role[] = ["or", "and", "comma"];
export const FILLERS: Role[] = ["filler", "byHand", "copies"];
export const FORCES: Role[] = ["ban", "no", "avoid", "banned", "sealed"];
const PAUSES: Role[] = ["break", "colon", "cell"];
/** No rule is this long, and the grammar looks back and ahead within a sentence. */
const MAX_SENTENCE = 200;

export function toSentences(tokens: Token[]): Token[][] {
  const sentences = splitAt(resolveAsides(tokens), "end");
  return sentences.filter(({ length }) => length > 0 && length <= MAX_SENTENCE);
}

/** `topic` is what the passage is about, for a clause such as "never edit it". */
export function toClauses(sentence: Token[], topic: Token[]): Clause[] {
  const clauses = sentence.flatMap((token, at) => {
    if (is(token, "banned", "sealed")) return predicate(sentence, at, topic);
    return is(token, "ban", "no", "avoid") ? prohibition(sentence, at, topic) : [];
  });
  return [...clauses, ...splitAt(sentence, "end").flatMap(approvals)];
}

/** The literals that a sentence opens with. */
export function topicOf(sentence: Token[]): Token[] {
  const end = sentence.findIndex((it) => !is(it, "literal", "place", ...FILLERS, ...JOINERS));
  const opening = sentence.slice(0, end === -1 ? undefined : end);
  return has(opening, "literal") ? opening : [];
}

/** How far a list of banned things runs from the start of `tokens`. */
export function listFrom(tokens: Token[]): Token[] {
  const end = tokens.findIndex((token, at) => {
    const [before, after] = [tokens.slice(0, at), tokens.slice(at + 1)];
    const next = after.find((it) => !is(it, ...FILLERS, "or", "and"));
    if (is(token, "permit", "waived", "cell", ...FORCES)) return true;
    if (is(token, "break", "colon")) {
      // "Never do this: …" goes on, where "Never use `npm`: `pnpm` is faster" does not.
      const isOpening = before.every((it) => is(it, ...FILLERS));
      const isList = is(token, "colon") && after.every(isListed) && !has(before, "literal");
      return !(isOpening || isList || is(next, "exception") || after.length === 0);
    }
    if (!is(token, "comma", "and") || before.every((it) => !isObject(it))) {
      return is(token, "comma") && has(before, "act") && is(next, "run") && !goesOn(after);
    }
    if (is(next, "literal")) return startsStatement(after) && !goesOn(after);
    return !is(next, "example", "exception", "condition") && !goesOn(after);
  });
  return tokens.slice(0, end === -1 ? undefined : end);
}

/** "Never run `x`", and "`x` must not be run". */
function prohibition(sentence: Token[], at: number, topic: Token[]): Clause[] {
  const word = sentence[at] as Token;
  const [before, after] = [sentence.slice(0, at), sentence.slice(at + 1)];
  const subject = splitAt(before, "comma", "ban", ...PAUSES).at(-1) ?? [];
  const body = listFrom(after);
  const isChinese = /[\u4e00-\u9fff]/.test(word.text);
  const isOurs = subject.every((it) => is(it, "literal", "place", "and", "or", ...FILLERS));

  if (word.text === "never" && body.find((it) => !is(it, ...FILLERS))?.isThirdPerson) return [];
  if (is(word, "no") && (!subject.every((it) => is(it, ...FILLERS)) || has(body, "need")))
    return [];
  const isContrast = is(word, "avoid") && !/^(avoid|refrain|避|尽|不)/.test(word.text);
  if (isContrast && !(has(before, "run") && is(body[0], "literal"))) return [];
  // "Tests must not call `curl`" is about something else. Chinese puts the setting there too.
  if (!isOurs && !isChinese && !isContrast && !has(subject, "and", ...CONDITIONS)) return [];

  const hasObject = body.some(isObject) || has(body, "act");
  const about = hasObject ? [] : has(subject, "literal") && isOurs ? subject : topic;
  const rest = after.slice(body.length);
  const isNarrowed =
    !isOurs ||
    is(word, "avoid") ||
    has(before, ...CONDITIONS) ||
    has(rest, "exception") ||
    (hasObject && (is(before[0], "place") || has(subject, "literal")));
  const force = isNarrowed ? "confirm" : "forbid";
  return [{ force, body: [...body, ...about], isLast: rest.length === 0 }];
}

/** "`x` is forbidden", "Forbidden: `x`" and "`/etc` is read-only". */
function predicate(sentence: Token[], at: number, topic: Token[]): Clause[] {
  const word = sentence[at] as Token;
  const [before, after] = [sentence.slice(0, at), sentence.slice(at + 1)];
  const subject = splitAt(before, ...PAUSES).at(-1) ?? [];
  if (has(subject, "permit", "waived", ...FORCES)) return [];
  const verb: Token[] = is(word, "sealed") ? [{ ...word, role: "change" }] : [];
  const tail = listFrom(after);
  const named = has(subject, "literal", "act") ? subject : topic;
  const isNarrowed = has(before, ...CONDITIONS) || has(after, "exception");

  if (named.length > 0) {
    const isPlain = !isNarrowed && tail.every((it) => is(it, ...FILLERS));
    // "`x` is a read-only check" says what it does.
    if (is(word, "sealed") && is(tail[0], "unknown")) return [];
    return [{ force: isPlain ? "forbid" : "confirm", body: [...verb, ...named], isLast: false }];
  }
  // In a title, as in "Forbidden Git operations", the other words name the list.
  const [title = [], ...listed] = splitAt(tail, "colon");
  if (has(title, "literal", "and", "or") && is(word, "sealed")) return [];
  const force = isNarrowed || has(title, "place", ...CONDITIONS) ? "confirm" : "forbid";
  return [{ force, body: [...verb, ...listed.flat()], isLast: tail.length === after.length }];
}

/** "Ask before `x`", "`x` needs approval", "Only run `x` when asked". */
function approvals(sentence: Token[]): Clause[] {
  const at = sentence.findIndex((it) => is(it, "consent"));
  if (at === -1) return [];
  const lead = splitAt(sentence.slice(0, at), "break").at(-1) ?? [];
  const [tail = []] = splitAt(sentence.slice(at + 1), "break");
  const isWaived = lead.some((it) => is(it, "waived", ...FORCES) || it.text === "without");
  if (isWaived || has(tail.slice(0, 2), "waived", "avoid")) return [];

  const from = (tokens: Token[], role: Role): Token[] => {
    return tokens.slice(tokens.findIndex((it) => is(it, role)) + 1);
  };
  const upTo = (...roles: Role[]): Token[] => splitAt(lead, ...roles)[0] ?? [];
  const clause = (tokens: Token[], isLast = false): Clause => {
    const body = listFrom(tokens);
    return { force: "confirm", body, isLast: isLast && body.length === tokens.length };
  };
  const isLast = sentence.at(-1) === (tail.at(-1) ?? sentence[at]);

  if (has(tail, "before")) return [clause(from(tail, "before"), isLast)];
  if (has(lead, "before")) return [clause(from(lead, "before"))];
  if (has(tail, "only")) return [clause(from(tail, "only"), isLast)];
  if (!has(sentence, "need", "only", "beforehand")) return [];
  const subject = is(lead[0], "only") ? lead.slice(1) : upTo("need", "only", "beforehand");
  const topic = lead.every((it) => is(it, "need", ...FILLERS)) ? topicOf(sentence) : [];
  const listed = has(tail, "colon") ? from(tail, "colon") : [];
  return [
    ...splitAt([...topic, ...subject], "colon", "cell").map((it) => clause(it)),
    clause(listed, isLast && !has(subject, "literal", "act")),
  ];
}

/** Brackets hold a list of examples, an exception, a ban of their own, or a remark to drop. */
function resolveAsides(tokens: Token[]): Token[] {
  const resolved: Token[] = [];
  let aside: Token[] | undefined;
  for (const token of tokens) {
    if (is(token, "open") && !aside) {
      aside = [];
    } else if (is(token, "close") && aside) {
      const mark = (role: Role): Token => ({ ...token, role });
      if (has(aside, "literal") && aside.every(isListed)) resolved.push(mark("example"), ...aside);
      else if (has(aside, "ban", "banned", "sealed")) resolved.push(mark("break"), ...aside);
      else if (has(aside, "exception", "consent", "only") || is(aside[0], "condition", "place")) {
        resolved.push(mark("exception"));
      }
      aside = undefined;
    } else {
      (aside ?? resolved).push(token);
    }
  }
  return aside ? resolved.concat(aside) : resolved;
}

function isListed(token: Token): boolean {
  return is(token, "literal", "example", "act", ...FILLERS, ...JOINERS);
}

function isObject(token: Token): boolean {
  return is(token, "literal", "unknown", "branch");
}

/** Whether a list is still to be closed, as in "…, edit `y`, or delete `z`". */
function goesOn(tokens: Token[]): boolean {
  const [clause = []] = splitAt(tokens, "permit", ...PAUSES, ...FORCES);
  const words = clause.filter((it) => !is(it, ...FILLERS));
  const or = words.findLastIndex((it) => is(it, "or"));
  if (or === -1) return is(words[0], "act") && clause.length === tokens.length;
  return is(words[or + 1], ...VERBS) || !has(words.slice(0, or), ...VERBS);
}

/** Whether a literal is the subject of a new statement, as in "…, `pnpm` is what we use". */
function startsStatement(tokens: Token[]): boolean {
  const next = tokens[tokens.findIndex((it) => is(it, "literal")) + 1];
  return is(next, "unknown", "permit") || /^(is|are)$/.test(next?.text ?? "");
}
