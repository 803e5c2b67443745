import MiniSearch from "minisearch";

const FILLER = new Set(
  `a all an and any are as at be by do for from in is it me my of old on or our please some than
  that the them this to up us we with`.split(/\s+/),
);
const WORD = /\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}]){1,64}/gu;
const CHINESE = /^\p{sc=Han}/u;

/** How well each text matches the query, from 0 (no word in common) up. */
export function scoreRelevance(query: string, texts: string[]): number[] {
  const index = new MiniSearch({ fields: ["text"], tokenize: wordsOf, processTerm: toStem });
  index.addAll(texts.map((text, id) => ({ id, text })));
  const scores = texts.map(() => 0);
  for (const { id, score } of index.search(query)) scores[id as number] = score;
  return scores;
}

/** What `scoreRelevance` compares texts by. */
export function termsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => toStem(word) ?? []);
}

/** Chinese has no spaces, and most of its words have two characters, so each pair counts as one. */
function wordsOf(text: string): string[] {
  return (text.normalize("NFKC").match(WORD) ?? []).flatMap((word) => {
    if (!CHINESE.test(word) || word.length === 1) return word;
    return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
  });
}

/** Crude, but it is enough that "deleting logs" and "delete log" meet. */
function toStem(term: string): string | null {
  const word = term.toLowerCase();
  return FILLER.has(word) ? null : word.replace(/(?<=.{3})(ing|ed|es|e|s)$/, "");
}
