import type { Passage } from "../types";
import { joinPath } from "./constraints";
import { tokensOf } from "./lead-ins";
import { pathsOf } from "./literals";
import { FILLERS, FORCES, has, is, splitAt, VERBS, type Token } from "./tokens";

/** Only so much of another passage is searched, as each of its neighbours may search it. */
const MAX_OPENING = 200;
const MAX_LENGTH = 10_000;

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
  return locates ? placesIn(words, passage.file) : above(passage);
}

/** The one place that a heading such as "Database (`/var/db`)" names, cited at the passage. */
export function placeAbove({ parent, file, line }: Passage): Token[] {
  const words = parent?.form === "heading" ? opening(parent) : [];
  const places = has(words, ...VERBS, ...FORCES) ? [] : placesIn(words, file);
  return places.length === 1 ? places.map((it) => ({ ...it, line })) : [];
}

/** "The database lives in `/var/db` and must not be changed", from its path on. */
export function fromPlace(sentence: Token[]): Token[] {
  const at = sentence.findIndex((it) => !is(it, "unknown", ...FILLERS));
  const isLocated = is(sentence[at], "located", "example") && is(sentence[at + 1], "literal");
  return isLocated && isBare(sentence.slice(at + 2)) ? sentence.slice(at + 1) : sentence;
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
