import type { Budget } from "../budget";
import { LIMITS } from "../limits";
import type { Syntax } from "../parse";

/** A bare character, which may be special, or a part that braces and globs do not look into. */
export type Atom = string | Syntax.WordPart | { type: "Escaped"; value: string };

const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.(-?\d+))?$/;

/** How many words of a brace expansion are followed once it, or the command, is past a limit. */
const SAMPLE = 100;

export function atomsOf(word: Syntax.Word): Atom[] {
  return word.parts ? word.parts.flatMap(partAtoms) : bareAtoms(word.text);
}

/** `a{b,c}` and `{1..3}`, which bash expands before anything else. */
export function expandBraces(atoms: Atom[], budget: Budget, depth: number = 0): Atom[][] {
  if (depth > LIMITS.nesting.most) {
    budget.pass("nesting");
    return [atoms];
  }
  for (let open = atoms.indexOf("{"); open !== -1; open = atoms.indexOf("{", open + 1)) {
    const group = groupAt(atoms, open, budget);
    if (!group) continue;
    let middles = group.choices.flatMap((choice) => expandBraces(choice, budget, depth + 1));
    let ends = expandBraces(atoms.slice(group.close + 1), budget, depth + 1);
    const count = middles.length * ends.length;
    if (count > LIMITS.braces.most) budget.pass("braces");
    else if (count * atoms.length > LIMITS.expansion.most) budget.pass("expansion");
    if (count > LIMITS.braces.most || budget.isSpent) {
      middles = bothEnds(middles, SAMPLE);
      ends = bothEnds(ends, SAMPLE / middles.length);
    }
    const start = atoms.slice(0, open);
    return middles.flatMap((middle) => ends.map((end) => [...start, ...middle, ...end]));
  }
  return [atoms];
}

function bothEnds<Item>(items: Item[], most: number): Item[] {
  const half = Math.ceil(most / 2);
  return items.length <= half * 2 ? items : [...items.slice(0, half), ...items.slice(-half)];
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

function groupAt(
  atoms: Atom[],
  open: number,
  budget: Budget,
): { choices: Atom[][]; close: number } | undefined {
  const choices: Atom[][] = [];
  let start = open + 1;
  let level = 0;
  for (let at = start; at < atoms.length; at += 1) {
    const atom = atoms[at];
    if (level > LIMITS.nesting.most) return void budget.pass("nesting");
    if (atom === "{") level += 1;
    else if (atom === "}" && level > 0) level -= 1;
    else if (level === 0 && (atom === "," || atom === "}")) {
      const choice = atoms.slice(start, at);
      start = at + 1;
      if (choices.push(choice) > 1 && atom === "}") return { choices, close: at };
      if (atom === ",") continue;
      const steps =
        choice.every((it) => typeof it === "string") && sequence(choice.join(""), budget);
      return steps ? { choices: steps.map((step) => [...step]), close: at } : undefined;
    }
  }
  return undefined;
}

function sequence(text: string, budget: Budget): string[] | undefined {
  const match = SEQUENCE.exec(text);
  if (!match) return undefined;
  const [, low = "", high = "", firstLetter, lastLetter, stride] = match;
  const from = firstLetter?.charCodeAt(0) ?? Number(low);
  const to = lastLetter?.charCodeAt(0) ?? Number(high);
  const step = (Math.abs(Number(stride)) || 1) * (to < from ? -1 : 1);
  const count = Math.floor((to - from) / step) + 1;
  const fits = count <= LIMITS.braces.most;
  if (!fits) budget.pass("braces");
  const length = fits && !budget.isSpent ? count : Math.min(count || SAMPLE, SAMPLE);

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
