import { forEachChild, parse, type Statement, type SyntaxNode } from "unbash";
import { enforce, LIMITS } from "./limits";

export type * as Syntax from "unbash";

interface Parsed {
  statements: readonly Statement[];
  /** The first mistake, with its position. `statements` is then the parser's best reading. */
  error?: string;
}

/** A level of nesting in the text is a few levels of the tree. */
const NODES_PER_LEVEL = 4;

export function parseShell(text: string): Parsed {
  enforce("characters", text.length);
  const script = parse(text);
  let error: string | undefined;

  // The parser is tolerant, and each nested script keeps its own errors.
  const visit = (node: SyntaxNode, depth: number): void => {
    if (depth > LIMITS.nesting.most * NODES_PER_LEVEL) enforce("nesting", Infinity);
    const first = node.type === "Script" ? node.errors?.[0] : undefined;
    if (first) error ??= `${first.message} at ${position(text, first.pos)}`;
    forEachChild(node, (child) => visit(child, depth + 1));
  };
  visit(script, 0);
  return { statements: script.commands, error };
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

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
