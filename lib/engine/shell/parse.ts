import { forEachChild, parse, type Statement, type SyntaxNode } from "unbash";
import { enforce } from "./limits";

export type * as Syntax from "unbash";

export interface Parsed {
  statements: readonly Statement[];
  /** The first mistake, with its position. `statements` is then the parser's best reading. */
  error?: string;
  /** Zero if it is only lists and pipelines of simple commands. */
  nesting: number;
  /** The parser left out what lies deepest. */
  isTooDeep?: boolean;
}

/** A level of nesting in the text is a few levels of the tree. */
const NODES_PER_LEVEL = 4;
/** Without these, text holds no script or compound command, and its tree needs no search. */
const MAY_NEST = /[$`({[\\\n]|\b(if|do|case|coproc|function)\b/;

/** For text from a rule file. Throws if it is too long or too deep. */
export function parseShell(text: string): Parsed {
  enforce("characters", text.length);
  const parsed = parseAnySize(text);
  enforce("nesting", parsed.nesting);
  return parsed;
}

export function parseAnySize(text: string): Parsed {
  const script = parse(text);
  const parsed: Parsed = { statements: script.commands, nesting: 0 };

  if (!script.errors?.length && !MAY_NEST.test(text)) return parsed;

  // The parser is tolerant, and each nested script keeps its own errors.
  const pending: [SyntaxNode, number][] = [[script, 0]];
  for (const [node, depth] of pending) {
    parsed.nesting = Math.max(parsed.nesting, depth / NODES_PER_LEVEL);
    for (const { message, pos } of (node.type === "Script" && node.errors) || []) {
      parsed.error ??= `${message} at ${position(text, pos)}`;
      parsed.isTooDeep ||= message.includes("depth exceeded");
    }
    forEachChild(node, (child) => void pending.push([child, depth + 1]));
  }
  return parsed;
}

/** The words of each simple command in the text, unquoted but not expanded. */
export function simpleCommands(text: string): string[][] {
  const found: string[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type !== "Command") return forEachChild(node, visit);
    const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
    if (node.name) found.push([node.name.value, ...args]);
  };
  parseShell(text).statements.forEach(visit);
  return found;
}

/** For text that may be anything, such as what stands between backticks in a sentence. */
export function isCommand(text: string): boolean {
  try {
    return simpleCommands(text).length > 0;
  } catch {
    // Past the parser's limits.
    return false;
  }
}

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
