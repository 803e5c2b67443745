import { forEachChild, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import type { Span } from "../spans";

/** Stands for a quoted `$NAME`, whose value stays within its word. */
export const VARIABLE = "\uE000";
/** Stands for any other part that the shell works out: a substitution, a glob, a bare `$NAME`. */
export const COMPUTED = "\uE001";

/** A word as the program receives it, with the place in the source of each character. */
export interface Argument {
  text: string;
  origins: Span[];
}

export function isLiteral(text: string): boolean {
  return !text.includes(VARIABLE) && !text.includes(COMPUTED);
}

/**
 * The simple commands of a script, each with its leading assignments as words.
 * Null if the script does not parse, or defines a function, which can give any name any meaning.
 */
export function simpleCommands(source: string): Argument[][] | null {
  const commands: Argument[][] = [];
  const queue: SyntaxNode[] = [parse(source)];
  for (const node of queue) {
    if (node.type === "Function") return null;
    // A script with a source of its own has positions that do not point into ours.
    if (node.type === "Script" && (node.errors?.length || node.source !== undefined)) return null;
    if (node.type === "Command") {
      const words = [...node.prefix, ...(node.name ? [node.name] : []), ...node.args];
      commands.push(words.flatMap((word) => argumentOf(word, source) ?? []));
    }
    forEachChild(node, (child) => void queue.push(child));
  }
  return commands;
}

function argumentOf(node: SyntaxNode, source: string): Argument | null {
  if (node.type !== "Word" && node.type !== "Assignment") return null;
  const argument: Argument = { text: "", origins: [] };
  const add = (character: string, start: number, end: number): void => {
    argument.text += character;
    argument.origins.push({ start, end });
  };
  const addText = (start: number, end: number, escapable?: RegExp): void => {
    for (let at = start; at < end; at += 1) {
      const escaped = source[at] === "\\" && at + 1 < end && escapable?.test(source.charAt(at + 1));
      if (!escaped) add(source.charAt(at), at, at + 1);
      else if (source[++at] !== "\n") add(source.charAt(at), at - 1, at + 1);
    }
  };
  const addPart = (part: WordPart | Word, quoted: boolean): void => {
    if (part.type === "Word" && part.parts) part.parts.forEach((each) => addPart(each, false));
    else if (part.type === "DoubleQuoted") part.parts.forEach((each) => addPart(each, true));
    else if (part.type === "SingleQuoted") addText(part.pos + 1, part.end - 1);
    else if (part.type === "Word" || part.type === "Literal") {
      addText(part.pos, part.end, quoted ? /[$`"\\\n]/ : /./s);
    } else {
      const isVariable = quoted && /^\$(?:\w+|\{\w+\})$/.test(part.text);
      add(isVariable ? VARIABLE : COMPUTED, part.pos, part.end);
    }
  };

  if (node.type === "Word") addPart(node, false);
  else {
    addText(node.pos, node.value.pos);
    if (node.value.type === "Word") addPart(node.value, false);
    else add(COMPUTED, node.value.pos, node.value.end);
  }
  return argument;
}
