import { unknown, type WalkContext, type Status } from "../context";
import type { Node } from "../files/overlay";
import { find } from "../files/locate";
import { textMatcher } from "../glob";
import { HOLE, isKnown } from "../holes";
import type { Syntax } from "../parse";
import { toNumber } from "../words/arithmetic";
import { expandPattern, expandText } from "../words/expand";

/** Undefined where the answer is only known once the command runs. */
type Answer = boolean | undefined;

const FILE_TESTS: Record<string, (node: Node) => boolean> = {
  "-e": () => true,
  "-f": (node) => node.type === "file",
  "-d": (node) => node.type === "folder",
  "-s": (node) => node.bytes > 0,
  "-L": (node) => node.type === "link",
  "-h": (node) => node.type === "link",
};
const NUMBER_TESTS: Record<string, (difference: number) => boolean> = {
  "-eq": (difference) => difference === 0,
  "-ne": (difference) => difference !== 0,
  "-lt": (difference) => difference < 0,
  "-le": (difference) => difference <= 0,
  "-gt": (difference) => difference > 0,
  "-ge": (difference) => difference >= 0,
};

/** `[[ … ]]` */
export async function walkCondition(node: Syntax.TestExpression, at: WalkContext): Promise<Status> {
  return toStatus(await answer(node, at));
}

/** `test` and `[ … ]` */
export async function test(words: string[], at: WalkContext): Promise<Status> {
  // `-v` evaluates an array index, which can run commands.
  if (words.includes("-v")) refuseIndex(words.join(" "), at);
  const [first = "", second = "", third = ""] = words;
  if (words.length === 2 && first !== "!") return toStatus(await unary(first, second, at));
  if (!words.every(isKnown)) return "either";
  if (words.length === 3 && /^(==?|!=)$/.test(second)) {
    return toStatus((first === third) === (second !== "!="));
  }
  if (words.length === 3 && /^-?\d{1,15} -?\d{1,15}$/.test(`${first} ${third}`)) {
    return toStatus(NUMBER_TESTS[second]?.(Number(first) - Number(third)));
  }
  if (words.length === 3 && first === "!") return toStatus(not(await unary(second, third, at)));
  return "either";
}

async function answer(node: Syntax.TestExpression, at: WalkContext): Promise<Answer> {
  switch (node.type) {
    case "TestGroup":
      return answer(node.expression, at);
    case "TestNot": {
      const inner = await answer(node.operand, at);
      return node.negations.length % 2 === 1 ? not(inner) : inner;
    }
    case "TestUnary": {
      const operand = await expandText(node.operand, at);
      if (node.operator === "-v") refuseIndex(operand, at);
      return unary(node.operator, operand, at);
    }
    case "TestLogical": {
      const answers: Answer[] = [];
      for (const operand of node.operands) answers.push(await answer(operand, at));
      const decisive = node.operator === "||";
      if (answers.includes(decisive)) return decisive;
      return answers.includes(undefined) ? undefined : !decisive;
    }
    case "TestBinary": {
      const { operator } = node;
      const [left, right] = [await expandText(node.left, at), await expandPattern(node.right, at)];
      if (operator === "=~") at.scope.set("BASH_REMATCH", [HOLE]);
      if (NUMBER_TESTS[operator]) {
        const difference = toNumber(left, at) - toNumber(right, at);
        return Number.isNaN(difference) ? undefined : NUMBER_TESTS[operator](difference);
      }
      if (!isKnown(left + right) || !/^(==?|!=)$/.test(operator)) return undefined;
      return textMatcher(right).test(left) === (operator !== "!=");
    }
  }
}

async function unary(operator: string, operand: string, at: WalkContext): Promise<Answer> {
  if (!isKnown(operand)) return undefined;
  if (operator === "-z" || operator === "-n") return (operand === "") === (operator === "-z");
  const check = operator.startsWith("-") && !at.trace.mayFindOtherFiles && FILE_TESTS[operator];
  const place = check && (await find(at, operand, !/^-[Lh]$/.test(operator)));
  if (!check || !place || place.unsure || place.absence === "hidden") return undefined;
  const { overlay } = at.disk;
  const isChanged =
    place.node?.type === "folder" ? overlay.nodes.has(place.path) : overlay.touches(place.path);
  if (isChanged || overlay.shakyFolders.has(place.path)) return undefined;
  return place.node !== undefined && check(place.node);
}

function refuseIndex(text: string, at: WalkContext): void {
  if (text.includes("[") || !isKnown(text)) unknown(at, "Belay cannot follow this use of -v.");
}

function not(value: Answer): Answer {
  return value === undefined ? undefined : !value;
}

function toStatus(value: Answer): Status {
  if (value === undefined) return "either";
  return value ? "succeeds" : "fails";
}
