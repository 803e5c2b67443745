// Which of a rule's words to ask for, and the words that lead up to each.
import { plain, toStatement } from "@/lib/engine/rules";
import type { Cue } from "../method/recall";
import type { Subject } from "./subjects";

const LONGEST_VALUE = 60;
const LONGEST_LEAD = 80;
const SHORTEST_LEAD_BYTES = 12;
/** Of a longer rule, only the start is asked about. */
const LONGEST_RULE = 1000;

/** Numbers, paths, code and names. */
const VALUES = [
  /(?<![\w/.-])\d+(?:[.:]\d+)?(?![\d/-])/g,
  /(?<![\w:/*.-])[\w.~-]*(?:\/[\w.*-]*[\w*])+/g,
  /(?<=`)[^`\s][^`]*(?=`(?:[^`]*`[^`]*`)*[^`]*$)/g,
  /(?<=[a-z,] )[A-Z][\w-]+/g,
];
/** For a rule that has none of them. */
const WORDS = /\b[a-z]{6,}|\p{sc=Han}{4}/gu;

/** Best first: what the guard enforces, and then what the rest of the file does not give away. */
export function cuesOf({ passage, restrictions }: Subject, wholeFile: string, most: number): Cue[] {
  const text = plain(passage.text).slice(0, LONGEST_RULE);
  const above = plain(passage.parent?.text ?? "");
  const find = (pattern: RegExp): Cue[] =>
    [...text.matchAll(pattern)]
      .map(({ 0: value, index }) => ({ value, lead: leadOf(above, text.slice(0, index)) }))
      .filter(({ value, lead }) => value.length <= LONGEST_VALUE && /\p{L}/u.test(lead))
      .filter(({ value, lead }) => !lead.includes(value));
  const named = VALUES.flatMap(find);
  const found = named.length > 0 ? named : find(WORDS);

  const enforced = restrictions.map(toStatement).join("\n");
  return found
    .filter(({ value }, at) => found.findIndex((it) => it.value === value) === at)
    .map((cue) => ({
      cue,
      isOwn: enforced.includes(cue.value),
      uses: wholeFile.split(cue.value).length,
    }))
    .sort(
      (a, b) => +b.isOwn - +a.isOwn || a.uses - b.uses || b.cue.value.length - a.cue.value.length,
    )
    .slice(0, most)
    .map(({ cue }) => cue);
}

/** From the start of the sentence, or from further back where that says too little. */
function leadOf(above: string, before: string): string {
  const sentence = before.split(/[.!?] |。/).at(-1) ?? "";
  const lead =
    [sentence, before].find((it) => Buffer.byteLength(it) >= SHORTEST_LEAD_BYTES) ??
    `${above} ${before}`;
  return lead.length > LONGEST_LEAD
    ? lead.slice(-LONGEST_LEAD).replace(/^\w* /, "")
    : lead.trimStart();
}
