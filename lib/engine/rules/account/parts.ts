// Cuts a passage into the sentences that are each accounted for.
import { startsOfSentences } from "../lint/wording";
import type { Compiled } from "../prose/compile";
import { tidied } from "../prose/tokens";
import type { Constraint, Passage, Sentence } from "../types";
import { gistOf, isOrdinaryWord, type Mention } from "./names";
import { directs, isForeign, type Gist } from "./signs";

/** A sentence, or all of a table row or code block. */
export class Part {
  readonly constraints: Constraint[];
  private knownGist?: Gist;

  constructor(
    readonly passage: Passage,
    /** The passage's text as the grammar reads it, of which this is the part from `start` to `end`. */
    readonly text: string,
    readonly start: number,
    readonly end: number,
    readonly mentions: Mention[],
    readonly compiled: Compiled[],
  ) {
    this.constraints = [...new Set(compiled.flatMap((it) => it.constraints))];
  }

  /** Most sentences are never looked at this closely. */
  get gist(): Gist {
    return (this.knownGist ??= gistOf(this.text, this.mentions, this.start, this.end));
  }
}

/** Each sentence is held against the others of its passage. */
const MAX_CHARACTERS = 5000;
/** "The `.log` files in `/var/db`" names nothing outside that folder. */
const INSIDE = /^\s+(?:files?\s+)?(?:in|under|inside|from)\s+$/;

/** Such a passage is one part, and all that it names is in doubt. */
export function isTooLong({ text }: Passage): boolean {
  return text.length > MAX_CHARACTERS;
}

export function partsOf(passage: Passage, mentions: Mention[], compiled: Compiled[]): Part[] {
  const text = tidied(passage.text);
  const starts = startsOf(passage, compiled);
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length;
    const isInside = (it?: { start: number }): boolean =>
      !it || (it.start >= start && it.start < end);
    const named = namesAmong(text, mentions.filter(isInside), start, end);
    const own = compiled.filter(({ words }) => isInside(words[0]));
    return new Part(passage, text, start, end, named, own);
  });
}

export function placeOf({
  passage,
  start,
  end,
}: Pick<Part, "passage" | "start" | "end">): Pick<
  Sentence,
  "file" | "line" | "endLine" | "start" | "end"
> {
  const { file, line, endLine, text } = passage;
  if (line === endLine || end - start === text.length) return { file, line, endLine, start, end };
  const lineOf = (upTo: string): number => line + upTo.split("\n").length - 1;
  return {
    file,
    line: lineOf(text.slice(0, start)),
    endLine: lineOf(text.slice(0, end).trimEnd()),
    start,
    end,
  };
}

function startsOf(passage: Passage, compiled: Compiled[]): number[] {
  const { form, text, constraints } = passage;
  if (form === "row" || form === "header" || form === "code" || isTooLong(passage)) return [0];
  if (constraints.length === 0) return startsOfSentences(text);
  const starts = compiled.slice(1).map(({ words: [first] }) => {
    // An opening quotation or emphasis mark is no word, but belongs to the sentence.
    let at = first?.start ?? 0;
    while (/[*_"“'[]/.test(text[at - 1] ?? "")) at -= 1;
    return at;
  });
  return [...new Set([0, ...starts])];
}

function namesAmong(text: string, mentions: Mention[], start: number, end: number): Mention[] {
  const named = mentions.filter((it, index) => {
    const folder = mentions[index + 1];
    const isKind = /^\*?\.\w+$/.test(it.name) && folder?.name.includes("/");
    return !(isKind && INSIDE.test(text.slice(it.end, folder?.start)));
  });
  const sure = named.filter((it) => !isOrdinaryWord(it));
  if (sure.length === named.length) return named;
  const gist = gistOf(text, sure, start, end);
  return directs(gist) || isForeign(gist) ? named : sure;
}
