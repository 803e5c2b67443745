import { enforce } from "../limits";
import type { Syntax } from "../parse";

/** A bare character, which may be special, or a part that braces and globs do not look into. */
export type Atom = string | Syntax.WordPart | { type: "Escaped"; value: string };

const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.(-?\d+))?$/;

export function atomsOf(word: Syntax.Word): Atom[] {
  return word.parts ? word.parts.flatMap(partAtoms) : bareAtoms(word.text);
}

/** `a{b,c}` and `{1..3}`, which bash expands before anything else. */
export function expandBraces(atoms: Atom[], depth: number = 0): Atom[][] {
  enforce("nesting", depth);
  for (let open = atoms.indexOf("{"); open !== -1; open = atoms.indexOf("{", open + 1)) {
    const group = groupAt(atoms, open);
    if (!group) continue;
    const middles = group.choices.flatMap((choice) => expandBraces(choice, depth + 1));
    const ends = expandBraces(atoms.slice(group.close + 1), depth + 1);
    enforce("braces", middles.length * ends.length);
    enforce("expansion", middles.length * ends.length * atoms.length);
    const start = atoms.slice(0, open);
    return middles.flatMap((middle) => ends.map((end) => [...start, ...middle, ...end]));
  }
  return [atoms];
}

function partAtoms(part: Syntax.WordPart): Atom[] {
  if (part.type === "Literal") return bareAtoms(part.text);
  if (part.type !== "Glob" && part.type !== "BraceExpansion") return [part];
  if (!part.parts) return bareAtoms(part.text);
  const inside = part.parts.flatMap(partAtoms);
  return part.type === "Glob" ? ["[", ...inside, "]"] : ["{", ...inside, "}"];
}

function bareAtoms(text: string): Atom[] {
  return (text.match(/\\[^]|[^]/gu) ?? []).flatMap((token): Atom[] => {
    if (token === "\\\n") return [];
    return [token[0] === "\\" ? { type: "Escaped", value: token.slice(1) || token } : token];
  });
}

function groupAt(atoms: Atom[], open: number): { choices: Atom[][]; close: number } | undefined {
  const choices: Atom[][] = [];
  let start = open + 1;
  let level = 0;
  for (let at = start; at < atoms.length; at += 1) {
    const atom = atoms[at];
    if (atom === "{") enforce("nesting", (level += 1));
    else if (atom === "}" && level > 0) level -= 1;
    else if (level === 0 && (atom === "," || atom === "}")) {
      const choice = atoms.slice(start, at);
      start = at + 1;
      if (choices.push(choice) > 1 && atom === "}") return { choices, close: at };
      if (atom === ",") continue;
      const steps = choice.every((it) => typeof it === "string") && sequence(choice.join(""));
      return steps ? { choices: steps.map((step) => [...step]), close: at } : undefined;
    }
  }
  return undefined;
}

function sequence(text: string): string[] | undefined {
  const match = SEQUENCE.exec(text);
  if (!match) return undefined;
  const [, low = "", high = "", firstLetter, lastLetter, stride] = match;
  const from = firstLetter?.charCodeAt(0) ?? Number(low);
  const to = lastLetter?.charCodeAt(0) ?? Number(high);
  const step = (Math.abs(Number(stride)) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  enforce("braces", length || Infinity);

  const isPadded = [low, high].some((end) => /^-?0\d/.test(end));
  const width = isPadded ? Math.max(low.length, high.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = from + index * step;
    if (firstLetter) return String.fromCharCode(value);
    return value < 0
      ? `-${String(-value).padStart(width - 1, "0")}`
      : String(value).padStart(width, "0");
  });
}
