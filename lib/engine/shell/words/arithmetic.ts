import { emit, inDoubt, type WalkContext } from "../context";
import { HOLE, isKnown } from "../holes";
import type { Syntax } from "../parse";
import { assign } from "../variables";

type ExpandParts = (parts: readonly Syntax.WordPart[], at: WalkContext) => Promise<string>;

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};
const NAME = /^[A-Za-z_]\w*$/;

/** The value of `$((…))`, or NaN where it is not known. */
export async function calculate(
  node: Syntax.ArithmeticExpression | undefined,
  at: WalkContext,
  expand: ExpandParts,
): Promise<number> {
  const of = (child: Syntax.ArithmeticExpression, where: WalkContext = at): Promise<number> =>
    calculate(child, where, expand);

  switch (node?.type) {
    case undefined:
      return NaN;
    case "ArithmeticGroup":
      return of(node.expression);
    case "ArithmeticWord": {
      const text = node.parts ? await expand(node.parts, at) : node.value;
      const name = node.parts ? text : text.replace(/^\$/, "");
      return toNumber(NAME.test(name) ? (at.scope.get(name)?.[0] ?? "") : text, at);
    }
    case "ArithmeticCommandExpansion":
      return toNumber(await expand([{ ...node, type: "CommandExpansion" }], at), at);
    case "ArithmeticTernary":
      await of(node.test);
      await of(node.consequent, inDoubt(at));
      await of(node.alternate, inDoubt(at));
      return NaN;
    case "ArithmeticUnary": {
      const value = await of(node.operand);
      const step = { "++": 1, "--": -1 }[node.operator];
      if (step) store(node.operand, value + step, at);
      if (step) return node.prefix ? value + step : value;
      return { "-": -value, "+": value }[node.operator] ?? NaN;
    }
    case "ArithmeticBinary": {
      const { operator, left, right } = node;
      if (operator === "=") return store(left, await of(right), at);
      const assigns = operator.endsWith("=") && !OPERATORS[operator];
      const [a, b] = [await of(left), await of(right, /&&|\|\|/.test(operator) ? inDoubt(at) : at)];
      const result = Number(OPERATORS[assigns ? operator.slice(0, -1) : operator]?.(a, b));
      const value = Number.isSafeInteger(result) && !Number.isNaN(a + b) ? result : NaN;
      return assigns ? store(left, value, at) : value;
    }
  }
}

/** Bash evaluates any other text as an expression, and an array index in it can run commands. */
export function toNumber(text: string, at: WalkContext): number {
  if (/^\s*(-?[1-9]\d{0,14}|0)?\s*$/.test(text)) return Number(text);
  if (!/^\s*-?\d[\w#]*\s*$/.test(text)) {
    const why = "Does arithmetic on text that may not be a number, which bash would run.";
    emit(at, { kind: "unknown", why, minor: !isKnown(text) });
  }
  return NaN;
}

export function numberText(value: number): string {
  return Number.isNaN(value) ? HOLE : String(value);
}

function store(target: Syntax.ArithmeticExpression, value: number, at: WalkContext): number {
  const name = target.type === "ArithmeticWord" ? target.value : HOLE;
  assign(at, name, [at.doubt > 0 ? HOLE : numberText(value)]);
  return value;
}
