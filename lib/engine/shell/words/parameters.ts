import { emit, unknown, type WalkContext } from "../context";
import { readsAs } from "../dialects/shell";
import { itemsInZsh } from "../dialects/zsh-words";
import { textMatcher } from "../glob";
import { HOLE, isKnown } from "../holes";
import type { Syntax } from "../parse";
import { isSecretVariable } from "../secrets";
import { assign } from "../variables";
import { toNumber } from "./arithmetic";

interface Value {
  items: readonly string[];
  /** From `$@` or `${a[@]}`: each item is a word of its own, even in quotes. */
  spread: boolean;
}

interface Operands {
  text(word: Syntax.Word, at: WalkContext): Promise<string>;
  pattern(word: Syntax.Word, at: WalkContext): Promise<string>;
}

/** Trimming by pattern tries every length, so it is kept to values the size of a path. */
const MAX_TRIMMED = 4096;

export async function expandParameter(
  part: Syntax.SimpleExpansionPart | Syntax.ParameterExpansionPart,
  at: WalkContext,
  operands: Operands,
  isQuoted: boolean,
): Promise<Value> {
  // Bash's reading comes first even in zsh, as it follows the commands inside the expansion.
  const inBash = await expandAsBash(part, at, operands);
  const items = itemsInZsh(part, at);
  if (items)
    return isQuoted ? { items: [items.join(" ")], spread: false } : { items, spread: true };
  // Unquoted, zsh keeps the items of `$*` apart.
  const name = /^\$\{?(?:(\w+)\[\*\]|\*)\}?$/.exec(part.text);
  if (!name || isQuoted || !readsAs(at, "zsh")) return inBash;
  return { items: select(name[1] ?? "@", "@", at) ?? [], spread: true };
}

async function expandAsBash(
  part: Syntax.SimpleExpansionPart | Syntax.ParameterExpansionPart,
  at: WalkContext,
  operands: Operands,
): Promise<Value> {
  const full = part.type === "ParameterExpansion" ? part : undefined;
  const name = full?.parameter ?? part.text.slice(1);
  const index = /^[@*]$/.test(name) ? name : full?.index && (await operands.text(full.index, at));
  const isList = index === "@" || index === "*";
  const items = select(name, index, at);
  const allKnown = items?.every(isKnown) ?? true;

  if (full?.prefix === "#") {
    const length = isList ? (items?.length ?? 0) : [...(items?.[0] ?? "")].length;
    return { items: [allKnown ? String(length) : HOLE], spread: false };
  }
  const result =
    full?.prefix === "!"
      ? unfollowed(part.text, at)
      : full?.operation
        ? await operate(full, full.operation, items, isList, at, operands)
        : (items ?? []);
  if (index !== "*" || result.length < 2) return { items: result, spread: index === "@" };
  return { items: [result.join(at.scope.get("IFS")?.[0]?.slice(0, 1) ?? " ")], spread: false };
}

function select(
  name: string,
  index: string | undefined,
  at: WalkContext,
): readonly string[] | undefined {
  const isPosition = /^[1-9]\d*$/.test(name);
  const values = at.scope.get(isPosition || /^[*#]$/.test(name) ? "@" : name);
  if (at.scope.isInherited(name) && isSecretVariable(name, values?.[0])) {
    emit(at, { kind: "secret", what: `$${name}` });
    return [HOLE];
  }
  if (index === "@" || index === "*") return values?.length ? values : undefined;
  const position = isPosition ? Number(name) - 1 : index ? numberIn(index, at) : 0;
  if (values?.length === 1 && position === 0 && name !== "#") return values;
  // A hole may stand for any number of items.
  if (Number.isNaN(position) || values?.some((it) => !isKnown(it))) return [HOLE];
  const value = name === "#" ? String(values?.length ?? 0) : values?.at(position);
  return value === undefined ? undefined : [value];
}

async function operate(
  part: Syntax.ParameterExpansionPart,
  operation: Syntax.ParameterOperation,
  values: readonly string[] | undefined,
  isList: boolean,
  at: WalkContext,
  operands: Operands,
): Promise<readonly string[]> {
  const items = values ?? [];
  const each = (change: (item: string) => string): string[] =>
    items.map((item) => (isKnown(item) && item.length <= MAX_TRIMMED ? change(item) : HOLE));

  switch (operation.type) {
    case "Default": {
      const { operator, operand } = operation;
      const isSet = values !== undefined && !(operator.startsWith(":") && items.join("") === "");
      const isOpen = !items.every(isKnown);
      if (!isOpen && isSet !== operator.endsWith("+")) return isSet ? items : [];
      const text = await operands.text(operand, at);
      // Quotes inside the operand protect it from splitting, which a plain value cannot express.
      const isPlain = !/["'\\]/.test(operand.text) || !/[\s*?[]|^$/.test(text);
      const value = isOpen || !isPlain || operator.endsWith("?") ? HOLE : text;
      if (operator.endsWith("=")) assign(at, part.parameter, [value]);
      return [value];
    }
    case "Remove": {
      const pattern = await operands.pattern(operation.operand, at);
      return each((item) => (isKnown(pattern) ? trim(item, pattern, operation.operator) : HOLE));
    }
    case "Replace": {
      const from = await operands.pattern(operation.pattern, at);
      const to = await operands.text(operation.replacement, at);
      const isPlain = /^[^*?[\\]+$/.test(from) && isKnown(from) && !to.includes("&");
      if (!isPlain || /[#%]/.test(operation.operator)) return [HOLE];
      const replace = operation.operator === "//" ? "replaceAll" : "replace";
      return each((item) => item[replace](from, () => to));
    }
    case "Slice": {
      const start = numberIn(await operands.text(operation.offset, at), at);
      const length = operation.length && numberIn(await operands.text(operation.length, at), at);
      const end = start + (length ?? Infinity);
      if (!(start >= 0 && end >= start && items.every(isKnown))) return [HOLE];
      if (!isList) return each((item) => [...item].slice(start, end).join(""));
      return (part.index ? items : [HOLE, ...items]).slice(start, end);
    }
    case "CaseModification":
      if (operation.operand) await operands.text(operation.operand, at);
      return [HOLE];
    default:
      return unfollowed(part.text, at);
  }
}

function trim(text: string, pattern: string, operator: "#" | "##" | "%" | "%%"): string {
  const matcher = textMatcher(pattern);
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  for (const length of operator.length === 2 ? lengths.reverse() : lengths) {
    const cut = operator.startsWith("#") ? length : text.length - length;
    const [start, end] = [text.slice(0, cut), text.slice(cut)];
    if (matcher.test(operator.startsWith("#") ? start : end)) {
      return operator.startsWith("#") ? end : start;
    }
  }
  return text;
}

function numberIn(text: string, at: WalkContext): number {
  return toNumber(/^[A-Za-z_]\w*$/.test(text) ? (at.scope.get(text)?.[0] ?? "") : text, at);
}

function unfollowed(text: string, at: WalkContext): string[] {
  unknown(at, `Belay cannot follow the expansion ${text}.`);
  return [HOLE];
}
