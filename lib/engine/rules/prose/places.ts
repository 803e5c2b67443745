import type { Passage } from "../types";
import { joinPath } from "./constraints";
import { tokensOf } from "./lead-ins";
import type { Role } from "./lexicon";
import { pathsOf } from "./literals";
import { topicOf, toSentences } from "./sentences";
import { FILLERS, FORCES, has, is, splitAt, VERBS, type Token } from "./tokens";

/** Only so much of another passage is searched, as each of its neighbours may search it. */
const MAX_OPENING = 200;
const MAX_LENGTH = 10_000;
const PAUSES: Role[] = ["comma", "and", "break", "colon"];

/** The folders and patterns among the words. */
export function placesIn(tokens: Token[], file: string): Token[] {
  const places = tokens.filter((it) => is(it, "literal") && pathsOf(it.text, file).length > 0);
  const [first, second] = places;
  const joined = first && second && places.length === 2 && joinPath(first.text, second.text);
  if (joined) return [{ ...first, text: joined }];
  return places.filter(({ text }) => /[/*]/.test(text) && !/\.(sh|py|md)$/.test(text));
}

/** Where an amount with no path applies: the place that the passage before locates, or one above. */
export function placesAround(sentence: Token[], passage: Passage, previous?: Passage): Token[] {
  const isSibling = previous && previous.parent === passage.parent && previous.form !== "code";
  const words = isSibling && previous.file === passage.file ? opening(previous) : [];
  const nouns = sentence.filter((it) => is(it, "contents", "copies") && it.text !== "份");
  const isSameThing = nouns.every((noun) => words.some(({ text }) => text === noun.text));
  const locates = has(words, "located") && !has(words, "permit", ...VERBS) && isSameThing;
  const line = sentence[0]?.line ?? passage.line;
  return (locates ? placesIn(words, passage.file) : above(passage)).map((it) => ({ ...it, line }));
}

/**
 * Whether an amount with no path is about the same things as an earlier sentence with one. After a
 * sentence that has an amount of its own, "audit logs are kept for a year" is about only some.
 */
export function isSameThing(sentence: Token[], earlier: Token[], isLimited: boolean): boolean {
  if (isLimited && has(sentence, "unknown") && !has(sentence, "pronoun", "perCommand"))
    return false;
  const isLogs = (words: Token[]): boolean => words.some(({ text }) => /^(logs|日 志)$/.test(text));
  const differ = (one: Token[], other: Token[]): boolean =>
    isLogs(one) && !has(one, "copies") && has(other, "copies") && !isLogs(other);
  return !differ(sentence, earlier) && !differ(earlier, sentence);
}

/** The one place in a sentence that "that folder" in the next can mean. */
export function folderMeantBy(next: Token[], sentence: Token[], file: string): Token[] {
  const saysFolder = next.some((it) => is(it, "pronoun") && /folder|directory|目 录/.test(it.text));
  const places = saysFolder ? placesIn(sentence, file) : [];
  return places.length === 1 ? places : [];
}

/** The one place that a heading such as "Database (`/var/db`)" names, cited at the passage. */
export function placeAbove({ parent, file, line }: Passage): Token[] {
  const words = parent?.form === "heading" ? opening(parent) : [];
  const places = has(words, ...VERBS, ...FORCES) ? [] : placesIn(words, file);
  return places.length === 1 ? places.map((it) => ({ ...it, line })) : [];
}

/** "The database lives in `/var/db` and must not be changed", from its path on. */
export function fromPlace(sentence: Token[]): Token[] {
  const at = sentence.findIndex((it) => is(it, "literal"));
  const lead = sentence.slice(0, Math.max(0, at - 1));
  // "Generated from `schema.yaml`" does not say where the thing is.
  const saysWhere =
    is(sentence[at - 1], "located", "example") ||
    (lead.length > 0 && /^(in|under|at|to|into|is|在)$/.test(sentence[at - 1]?.text ?? ""));
  // "There is no backup of `/var/db`" is about that place too.
  const isCopy = sentence[at - 1]?.text === "of" && is(lead.at(-1), "copies") && has(lead, "no");
  const isLocated =
    isCopy || (saysWhere && lead.every((it) => is(it, "unknown", "keep", ...FILLERS)));
  const rest = sentence.slice(at + 1);
  // In "the sockets in `/tmp` must never be deleted", the path is only part of the subject.
  const isSubject = is(sentence[at - 1], "place") && rest.length > 0 && !is(rest[0], ...PAUSES);
  return isLocated && !isSubject && isBare(rest) ? sentence.slice(at) : sentence;
}

/** The one place that "never touch it" points back to, where the paragraph before locates it. */
export function placeBefore(
  sentence: Token[],
  { parent, file, line }: Passage,
  previous?: Passage,
): Token[] | undefined {
  const follows = previous?.form === "paragraph" && previous.file === file;
  if (!follows || !has(sentence, "pronoun") || ![previous, previous.parent].includes(parent))
    return undefined;
  const last = toSentences(opening(previous)).at(-1) ?? [];
  const [place, ...others] = placesIn(topicOf(fromPlace(last)), file);
  return place && others.length === 0 ? [{ ...place, line }] : undefined;
}

/** Whether it names nothing of its own before it gives a reason, as in "never touch it". */
export function isBare(sentence: Token[]): boolean {
  const ban = sentence.findIndex((it) => is(it, ...FORCES));
  const [rest = []] = splitAt(sentence.slice(ban + 1), "break", "colon");
  const words = [...sentence.slice(0, ban + 1), ...rest];
  return !has(words, "unknown", "contents", "copies", "literal", "act", "run");
}

function above({ parent, file }: Passage): Token[] {
  if (!parent) return [];
  const places = placesIn(opening(parent), file);
  return places.length > 0 ? places : above(parent);
}

function opening(passage: Passage): Token[] {
  return passage.text.length > MAX_LENGTH ? [] : tokensOf(passage).slice(0, MAX_OPENING);
}
