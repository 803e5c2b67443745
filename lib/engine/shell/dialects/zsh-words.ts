// Words that zsh expands differently from bash.
import type { WalkContext } from "../context";
import { find } from "../files/locate";
import { HOLE, isKnown } from "../holes";
import type { Syntax } from "../parse";
import { below } from "../paths";
import type { Atom } from "../words/atoms";
import { readsAs } from "./shell";

type Parameter = Syntax.SimpleExpansionPart | Syntax.ParameterExpansionPart;

/** zsh gives these a value of its own. */
const PRESET =
  /^(argv|ARGC|(cd|f|man)?path|status|pipestatus|signals|commands|options|dirstack|HOST|USERNAME|TMPPREFIX|TTY|VENDOR|ZSH_\w+)$/;
/** `$name[1]` and `$name:h`, which bash takes for `$name` and more text. */
const SUBSCRIPT_OR_MODIFIER = /^(\[|:[gfwFW]*[aAcehlPqQrstu&])/;
/** `$=name`, `$~name`, `$^name`, `$+name` and `$#name`, which are no variables to bash. */
const FLAGGED = /(?<!\\)\$[=~^+]+[A-Za-z_{@]|(?<!\\)\$#[A-Za-z_]/;

/** Whether the word holds syntax that only zsh expands, so that its value is not known. */
export function hidesExpansion(parts: readonly Atom[], at: WalkContext): boolean {
  const texts = parts.map((it) => {
    if (typeof it === "string") return it;
    return /^(Literal|SimpleExpansion)$/.test(it.type) && "text" in it ? it.text : "\0";
  });
  const whole = texts.join("");
  if (!/[$\0]/.test(whole)) return false;
  const isHidden =
    FLAGGED.test(whole) ||
    // zsh expands `{1..$n}`, as it comes to braces after variables.
    (parts.includes("{") && /\{[^{},]*([$\0][^{},]*\.\.|\.\.[^{},]*[$\0])[^{},]*\}/.test(whole)) ||
    parts.some((it, index) => {
      const isVariable = typeof it === "object" && it.type === "SimpleExpansion";
      return isVariable && SUBSCRIPT_OR_MODIFIER.test(texts.slice(index + 1, index + 6).join(""));
    });
  return isHidden && readsAs(at, "zsh");
}

/** The items of a parameter, where zsh gives others than bash does. Its arrays start at 1. */
export function itemsInZsh(part: Parameter, at: WalkContext): readonly string[] | undefined {
  const full = part.type === "ParameterExpansion" ? part : undefined;
  const name = full?.parameter ?? part.text.slice(1);
  const { index, operation, prefix } = full ?? {};
  const values = /^[A-Za-z_]/.test(name) ? at.scope.get(name) : undefined;
  const isWholeArray = !index && values !== undefined && at.scope.isArray(name);
  const isOdd =
    name === "" ||
    (PRESET.test(name) && !at.scope.isAssigned(name) && values === undefined) ||
    (operation?.type === "Slice" && /^[A-Za-z&]/.test(operation.offset.text)) ||
    (operation?.type === "Default" &&
      /^[^"']*[*?[]/.test(operation.operand.text) &&
      operation.operator !== ":?");
  const isPicked = index !== undefined && !/^[@*]$/.test(index.text);
  if (!(isOdd || isPicked || isWholeArray) || !readsAs(at, "zsh")) return undefined;

  if (isOdd || operation || !values?.every(isKnown)) return [HOLE];
  if (!index) return prefix ? [String(values.length)] : values;
  const position = /^-?[1-9]\d*$/.test(index.text) ? Number(index.text) : NaN;
  if (prefix || Number.isNaN(position) || !at.scope.isArray(name)) return [HOLE];
  return [values.at(position > 0 ? position - 1 : position) ?? ""];
}

/** `=ls` is the path of the program `ls`. */
export async function programPath(text: string, at: WalkContext): Promise<string | undefined> {
  if (!/^=[\w.+-]+$/.test(text) || !readsAs(at, "zsh")) return undefined;
  const search = at.scope.get("PATH")?.[0] ?? HOLE;
  if (!isKnown(search)) return HOLE;
  for (const path of search.split(":").map((folder) => below(folder || ".", text.slice(1)))) {
    if ((await find(at, path, true))?.node?.type === "file") return path;
  }
  return undefined;
}
