import { HOLE } from "./holes";

/** Options are separated by spaces and their spellings by bars: `"-n|--lines -c|--bytes"`. */
export interface Grammar {
  /** Options that take a value. */
  values?: string;
  /** Options whose value, if any, is joined to them, as in `-i.bak`. */
  joined?: string;
  /** Options without a value. `-#` stands for a number, as in `head -5`. */
  flags?: string;
  /** Options end at the first operand, as they do for a program that runs another. */
  ordered?: boolean;
  /** `-batch` is one option, not five. */
  unbundled?: boolean;
}

interface Declared {
  name: string;
  takes: "values" | "joined" | "flags";
}

/** A call's arguments. Each option goes by the first spelling in its grammar. */
export class Arguments {
  readonly options: { name: string; value?: string }[] = [];
  operands: string[] = [];
  /** Options that the grammar does not list, and words that might turn out to be options. */
  readonly strangers: string[] = [];

  has(...names: string[]): boolean {
    return this.hasAny(names);
  }

  hasAny(names: string[]): boolean {
    return this.options.some(({ name }) => names.includes(name));
  }

  all(wanted: string): string[] {
    const values: string[] = [];
    for (const { name, value } of this.options)
      if (name === wanted && value !== undefined) values.push(value);
    return values;
  }

  last(wanted: string): string | undefined {
    return this.options.findLast((it) => it.name === wanted && it.value !== undefined)?.value;
  }
}

const compiled = new WeakMap<Grammar, Map<string, Declared>>();

/** Reads arguments as getopt_long does: bundles, joined values, abbreviations and `--`. */
export function parseArguments(
  words: string[],
  grammar: Grammar,
  ordered: boolean | undefined = grammar.ordered,
): Arguments {
  const declared = spellingsOf(grammar);
  const parsed = new Arguments();
  let index = 0;
  const add = (spelling: string, option: Declared | undefined, joined?: string): void => {
    if (!option) parsed.strangers.push(spelling);
    const value = option?.takes === "values" ? (joined ?? words[++index]) : joined;
    parsed.options.push({ name: option?.name ?? spelling, value });
  };

  for (; index < words.length; index += 1) {
    const word = words[index] ?? "";
    const isOperand = !word.startsWith("-") || word === "-";
    if (word.startsWith(HOLE)) parsed.strangers.push(word);
    if (word === "--" || (isOperand && ordered)) {
      parsed.operands = parsed.operands.concat(words.slice(isOperand ? index : index + 1));
      break;
    }
    if (isOperand) {
      parsed.operands.push(word);
    } else if (word.startsWith("--") || grammar.unbundled) {
      const equals = word.indexOf("=");
      const spelling = equals === -1 ? word : word.slice(0, equals);
      const joined = equals === -1 ? undefined : word.slice(equals + 1);
      add(spelling, declared.get(spelling) ?? abbreviated(spelling, declared), joined);
    } else if (/^-\d+$/.test(word) && declared.has("-#")) {
      add(word, declared.get("-#"), word.slice(1));
    } else {
      for (let at = 1; at < word.length; at += 1) {
        const option = declared.get(`-${word[at]}`);
        const takesRest = option !== undefined && option.takes !== "flags";
        add(`-${word[at]}`, option, (takesRest && word.slice(at + 1)) || undefined);
        if (takesRest) break;
      }
    }
  }
  return parsed;
}

/** The name that `Arguments` gives to each option in a list such as `"-n|--lines -c"`. */
export function optionNames(list: string): string[] {
  return splitList(list).map((spellings) => spellings[0] ?? "");
}

function abbreviated(spelling: string, declared: Map<string, Declared>): Declared | undefined {
  if (spelling.length < 3) return undefined;
  for (const full of declared.keys()) if (full.startsWith(spelling)) return declared.get(full);
  return undefined;
}

function spellingsOf(grammar: Grammar): Map<string, Declared> {
  let declared = compiled.get(grammar);
  if (declared) return declared;
  declared = new Map();
  for (const takes of ["flags", "joined", "values"] as const) {
    for (const spellings of splitList(grammar[takes] ?? "")) {
      const name = spellings[0] ?? "";
      for (const spelling of spellings) declared.set(spelling, { name, takes });
    }
  }
  compiled.set(grammar, declared);
  return declared;
}

function splitList(list: string): string[][] {
  return (list.match(/\S+/g) ?? []).map((option) => option.split("|"));
}
