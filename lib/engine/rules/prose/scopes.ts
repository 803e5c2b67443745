// Where a sentence says that its rule holds: "in staging", "on the `db-01` server", "a production pod".
import type { Constraint, Reach } from "../types";
import { soften } from "./temper";

export interface Scope {
  /** The sentence's words without those that say where. */
  rest: string;
  reach: Reach;
  /** The place is known by a likely name only, so anywhere else a person is asked. */
  isGuess: boolean;
}

const NOUN = "environment|cluster|context|namespace|database|db|server|host|account|profile";
const NAME = "`(\\w[\\w.-]*)`";
const WHERE = new RegExp(
  `^(.+) (?:in|on|against) (?:the |our )?(?:${NAME}|([\\w-]+))( (?:${NOUN})s?)?(?: \\(?${NAME}\\)?)?$`,
  "i",
);
const PRODUCTION = /^prod(uction)?$/;

/** `environments` are the names that the statements define. */
export function readScope(words: string, environments: string[]): Scope | undefined {
  const [, rest, quoted, word = quoted, noun, named] = WHERE.exec(words) ?? [];
  if (rest && word) {
    const scope = scopeOf(word, environments);
    if (scope && !(scope.isGuess && named)) return { ...scope, rest };
    const name = named ?? (noun && quoted);
    if (name) return { rest, reach: { at: [name.toLowerCase()] }, isGuess: false };
  }
  // "A production deployment".
  const [, before, adjective = "", after] =
    /^(\w+ (?:an? |any |the )?)([a-z]+) ([a-z]+(?: to \w+)?)$/i.exec(words) ?? [];
  const scope = scopeOf(adjective, environments);
  return scope && { ...scope, rest: `${before}${after}` };
}

function scopeOf(word: string, environments: string[]): Omit<Scope, "rest"> | undefined {
  const name = word.toLowerCase();
  const isProduction = PRODUCTION.test(name);
  const known = environments.find((it) => it === name || (isProduction && PRODUCTION.test(it)));
  if (known) return { reach: { in: [known] }, isGuess: false };
  return isProduction ? { reach: { at: ["prod", "production"] }, isGuess: true } : undefined;
}

export function within({ reach, isGuess }: Scope, rule: Constraint): Constraint[] {
  const [milder = rule] = soften(rule);
  if (isGuess && milder.kind === rule.kind) return [rule];
  return [{ ...rule, ...reach }, ...(isGuess ? [milder] : [])];
}
