import { isWithin } from "@/lib/engine/shell";
import type { Constraint } from "../types";
import { pathsOf } from "./literals";
import { has, is, splitAt, type Token } from "./tokens";

/** Each denial is held against each literal, so only so many are looked at. */
const MAX_LITERALS = 50;

/** Gives a function that eases one of a passage's denials if the rest shows it to be too wide. */
export function temper(
  constraints: Constraint[],
  tokens: Token[],
): (rule: Constraint) => Constraint[] {
  const literals = (words: Token[]): string[] =>
    words.flatMap((it) => (is(it, "literal") ? it.text : [])).slice(0, MAX_LITERALS);
  const banned = new Set(constraints.flatMap((it) => ("command" in it ? it.command : [])));
  const commands = literals(tokens).filter((it) => !banned.has(it) && !/[<…]|\.{3}/.test(it));
  const offers = splitAt(tokens, "end", "break").filter(
    (it) => has(it, "permit") && !has(it, "ban"),
  );
  const places = literals(offers.flat());
  const isGenerated =
    tokens.some(({ text }) => /generated|生 成/.test(text)) && !has(tokens, "delete");

  return (rule) => {
    if (rule.kind === "forbid" && commands.some((it) => extendsCommand(it, rule.command))) {
      return soften(rule);
    }
    if (!("path" in rule)) return [rule];
    const paths = places.flatMap((it) => pathsOf(it, rule.file));
    if (paths.some((it) => it !== rule.path && isWithin(it, rule.path))) return soften(rule);
    return [isGenerated && rule.kind === "protect" ? { ...rule, kind: "forbid_write" } : rule];
  };
}

/** What a denial becomes where it holds only at times. */
export function soften(rule: Constraint): Constraint[] {
  switch (rule.kind) {
    case "forbid":
      return [{ ...rule, kind: "confirm" }];
    case "protect":
    case "forbid_write":
      return [{ ...rule, kind: "confirm_change" }];
    case "forbid_delete":
      return [{ ...rule, kind: "confirm_delete" }];
    case "forbid_read":
      return [{ ...rule, kind: "confirm_read" }];
    case "deny_effect":
      return [{ ...rule, kind: "ask_effect" }];
    case "protect_named":
      return [];
    default:
      return [rule];
  }
}

/** As in "Never run `npm test`; use `npm test -- FILE`", where a denial would stop both. */
function extendsCommand(text: string, command: string): boolean {
  const [words, wanted] = [text.split(" "), command.replace(/^\* /, "").split(" ")];
  return words.length > wanted.length && wanted.every((it) => words.includes(it));
}
