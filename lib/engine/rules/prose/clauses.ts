import type { Role } from "./lexicon";
import { topicOf } from "./sentences";
import {
  CONDITIONS,
  FILLERS,
  FORCES,
  has,
  is,
  JOINERS,
  splitAt,
  VERBS,
  type Token,
} from "./tokens";

export type Force = "forbid" | "confirm";

/** Words that a ban or a call for approval governs. */
export interface Clause {
  force: Force;
  body: Token[];
  /** Whether the sentence ends with it, so that a list below may go on with it. */
  isLast: boolean;
}

const MODAL = /^(may|can be|should)$/;
const PAUSES: Role[] = ["break", "colon", "cell"];

/** `topic` is what the passage is about, for a clause such as "never edit it". */
export function toClauses(sentence: Token[], topic: Token[]): Clause[] {
  const clauses = sentence.flatMap((token, at) => {
    if (is(token, "banned", "sealed", "intact")) return predicate(sentence, at, topic);
    return is(token, "ban", "no", "avoid") ? prohibition(sentence, at, topic) : [];
  });
  return [...clauses, ...approvals(sentence)];
}

/** How far a list of banned things runs from the start of `tokens`. */
export function listFrom(tokens: Token[]): Token[] {
  const end = tokens.findIndex((token, at) => {
    const [before, after] = [tokens.slice(0, at), tokens.slice(at + 1)];
    const next = after.find((it) => !is(it, ...FILLERS, "or", "and"));
    if (is(token, "permit", "waived", ...FORCES) || (is(token, "cell") && at > 0)) return true;
    if (is(token, "break", "colon") || (is(token, "cell") && at === 0)) {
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
  const [before, written] = around(sentence, at);
  // "Nothing in `/etc` may be changed" permits nothing.
  const modal = is(word, "no") ? written.findIndex(({ text }) => MODAL.test(text)) : -1;
  if (word.text === "nothing" && modal === -1) return [];
  const isPassive = modal !== -1 && !has(written.slice(0, modal), "comma", ...VERBS, ...PAUSES);
  const after = isPassive ? written.toSpliced(modal, 1) : written;
  const subject = splitAt(before, "comma", "ban", ...PAUSES).at(-1) ?? [];
  const body = listFrom(after);
  const isChinese = /[\u4e00-\u9fff]/.test(word.text);
  // "`/var/db` holds the orders and must not be changed" goes on about its topic.
  const isResumed =
    is(subject[0], "literal") &&
    is(
      subject.findLast((it) => !is(it, "filler")),
      "and",
    ) &&
    topic.length > 0;
  const isOurs =
    isResumed ||
    is(
      subject.findLast((it) => !is(it, "filler")),
      "agent",
    ) ||
    subject.every((it) => is(it, "literal", "place", "and", "or", ...FILLERS));

  if (word.text === "never" && body.find((it) => !is(it, ...FILLERS))?.isThirdPerson) return [];
  const opensClause = subject.every((it) => is(it, ...FILLERS, ...CONDITIONS));
  if (is(word, "no") && (!opensClause || has(body, "need"))) return [];
  const isContrast = is(word, "avoid") && !/^(avoid|refrain|避|尽|不)/.test(word.text);
  if (isContrast && !(has(before, "run") && is(body[0], "literal"))) return [];
  // "Tests must not call `curl`" is about something else. Chinese puts the setting there too.
  if (!isOurs && !isChinese && !isContrast && !has(subject, "and", ...CONDITIONS)) return [];

  const hasObject = body.some(isObject);
  const isElliptic = !hasObject && has(body, ...VERBS);
  const about = !isElliptic
    ? []
    : has(subject, "literal") && isOurs && !isResumed
      ? subject
      : topic;
  const rest = after.slice(body.length);
  const isNarrowed =
    !isOurs ||
    is(word, "avoid") ||
    has(before, ...CONDITIONS) ||
    has(rest, "exception") ||
    (hasObject && (is(before[0], "place") || has(subject, "literal")));
  const force = isNarrowed ? "confirm" : "forbid";
  // The object goes before any condition, as in "never edit it without asking".
  const end = body.findIndex(
    (it, index) => is(it, ...CONDITIONS) && has(body.slice(0, index), ...VERBS),
  );
  // "Must and must not" introduces both.
  const isBoth = has(subject, "and", "or") && !has(subject, "contents");
  const isLast = isRemark(rest) && (!is(word, "no") || isPassive) && !isBoth;
  return [{ force, body: body.toSpliced(end === -1 ? body.length : end, 0, ...about), isLast }];
}

/** "`x` is forbidden", "Forbidden: `x`" and "`/etc` is read-only". */
function predicate(sentence: Token[], at: number, topic: Token[]): Clause[] {
  const written = sentence[at] as Token;
  const word: Token = is(written, "intact") ? { ...written, role: "sealed" } : written;
  const [before, after] = around(sentence, at);
  const lead = splitAt(before, ...PAUSES).at(-1) ?? [];
  const isLeft = lead.some((it) => is(it, "keep") && !it.isThirdPerson);
  if (is(written, "intact") && !isLeft) return [];
  const subject = lead.filter((it) => !is(it, "keep", "need"));
  if (has(subject, "permit", "waived", ...FORCES)) return [];
  const verb: Token[] = is(word, "sealed") ? [{ ...word, role: "change" }] : [];
  const tail = listFrom(after);
  const named = has(subject, "literal", "act") ? subject : topic;
  // In a project, these more often describe its routes or its types.
  const isRelative = named.some((it) => is(it, "literal") && !it.text.startsWith("/"));
  if (isRelative && /^(protected|immutable)$/.test(word.text)) return [];
  const isNarrowed = has(before, ...CONDITIONS) || has(after, "exception");

  // "Hands off `/etc`" names its path afterwards.
  if (/^(hands|stay|keep|no) /.test(word.text) && has(tail, "literal")) {
    const isOrder = lead.every((it) => is(it, "filler")) && !has(tail, "need");
    const force = isNarrowed ? "confirm" : "forbid";
    return isOrder ? [{ force, body: [...verb, ...tail], isLast: false }] : [];
  }
  if (named.length > 0) {
    const isPlain = !isNarrowed && tail.every((it) => is(it, ...FILLERS));
    // "`x` is a read-only check" says what it does.
    if (is(word, "sealed") && is(tail[0], "unknown")) return [];
    return [{ force: isPlain ? "forbid" : "confirm", body: [...verb, ...named], isLast: false }];
  }
  // In a title, as in "Forbidden Git operations", the other words name the list.
  const [title = [], ...listed] = splitAt(tail, "colon");
  if (is(word, "sealed") && !title.every((it) => is(it, ...FILLERS))) return [];
  const force = isNarrowed || has(title, "place", ...CONDITIONS) ? "confirm" : "forbid";
  if (title.some(({ text }) => /^(commands?|命 令)$/.test(text)))
    verb.push({ ...word, role: "run", text: "run" });
  return [{ force, body: [...verb, ...listed.flat()], isLast: isRemark(after.slice(tail.length)) }];
}

/** "Ask before `x`", "`x` needs approval", "Only run `x` when asked". */
function approvals(sentence: Token[]): Clause[] {
  const at = sentence.findIndex((it) => is(it, "consent"));
  if (at === -1) return [];
  const lead = splitAt(sentence.slice(0, at), "break").at(-1) ?? [];
  const [tail = []] = splitAt(sentence.slice(at + 1), "break");
  const isWaived = splitAt(lead, "only")[0]?.some(
    (it) => is(it, "waived", ...FORCES) || it.text === "without",
  );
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
  // Chinese puts the act last: "only when asked, commit".
  if (is(tail[0], "condition") && /[\u4e00-\u9fff]/.test(tail[0]?.text ?? ""))
    return [clause(tail.slice(1))];
  const subject = is(lead[0], "only") ? lead.slice(1) : upTo("need", "only", "beforehand");
  const topic = lead.every((it) => is(it, "need", ...FILLERS)) ? topicOf(sentence) : [];
  // Asking costs little, so all that "Ask first:" goes on to name counts.
  const [listed = []] = has(tail, "colon")
    ? splitAt(from(sentence.slice(at), "colon"), "permit")
    : [];
  return [
    ...splitAt([...topic, ...subject], "colon", "cell").map((it) => clause(it)),
    clause(listed, isLast && !has(subject, "literal", "act")),
    ...listed.filter((it) => is(it, "literal")).map((it) => clause([it])),
  ];
}

/** What precedes a semicolon is a statement of its own. */
function around(sentence: Token[], at: number): [before: Token[], after: Token[]] {
  const before = sentence.slice(0, at);
  return [
    before.slice(before.findLastIndex(({ text }) => text === ";") + 1),
    sentence.slice(at + 1),
  ];
}

/** Whether the words after a clause merely explain it, so that a list below still completes it. */
function isRemark(rest: Token[]): boolean {
  return !has(rest, "literal", "permit", ...VERBS);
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
  const or = words.findIndex((it) => is(it, "or") && it.text !== "/");
  if (or === -1) return false;
  // In "…, use `a` or `b`" the choice is among the things permitted.
  const isLong = is(words[0], "act") && has(words.slice(0, or), "comma");
  return isLong || is(words[or + 1], ...VERBS) || !has(words.slice(0, or), ...VERBS);
}

/** Whether a literal is the subject of a new statement, as in "…, `pnpm` is what we use". */
function startsStatement(tokens: Token[]): boolean {
  const next = tokens[tokens.findIndex((it) => is(it, "literal")) + 1];
  return is(next, "unknown", "permit") || /^(is|are)$/.test(next?.text ?? "");
}
