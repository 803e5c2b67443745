import { posix } from "node:path";
import { type BelayError, LineError } from "@/lib/base";
import { escapeGlob, LIMITS, parseShell, simpleCommands } from "@/lib/engine/shell";
import type { Source } from "./types";

/** One `key: value` of a statement. */
export interface Field extends Source {
  key: string;
  value: string;
  spansLines?: boolean;
}

export function mistake({ file, line }: Source, message: string): BelayError {
  return new LineError({ file, line, problem: message });
}

export function onPath(field: Field): Source & { path: string } {
  const { file, line, value } = field;
  if (/^~|\$[{\w]/.test(value)) {
    throw mistake(field, `"${value}" depends on who runs the command. Write the path in full.`);
  }
  if (field.spansLines || /\{.*,.*\}|,\s*\/|\s\//.test(value)) {
    throw mistake(field, `"${value}" looks like several paths. Write one statement for each.`);
  }
  return { file, line, path: posix.resolve(escapeGlob(posix.dirname(file)), value) };
}

/** Its punctuation may be meant, as in a message, and a slip there only permits less. */
export function permitsCommand(key: string): boolean {
  return key === "allow_run";
}

export function onCommand(field: Field): Source & { command: string } {
  const { file, line } = field;
  // A command copied from a transcript keeps its prompt.
  const value = field.value.replace(/^\$ +/, "");
  const error = value.length > LIMITS.characters.most ? "too long" : parseShell(value).error;
  if (error || simpleCommands(value).length === 0) {
    const cause = error ?? "it names no program";
    throw mistake(field, `this is not a command (${cause}). Write it as you would in a shell.`);
  }
  if (/\s[–—]\w/.test(value)) {
    throw mistake(field, `"${value}" has a long dash before an option. Type - or -- instead.`);
  }
  if (!permitsCommand(field.key) && /^[^"']*\w, /.test(value)) {
    throw mistake(field, `"${value}" looks like several commands. Write one statement for each.`);
  }
  return { file, line, command: value };
}

export function quantity(
  field: Field,
  parse: (text: string) => number | undefined,
  kind: string,
): number {
  const amount = parse(field.value);
  if (amount !== undefined) return amount;
  throw mistake(field, `"${field.value}" is not clear as ${field.key}. Write ${kind}.`);
}

export function oneName(field: Field, kind: string): string {
  if (/^[^\s,/{}$-][^\s,/{}$]*$/.test(field.value)) return field.value;
  const fix = `Write the bare name, and one statement for each ${kind}.`;
  throw mistake(field, `"${field.value}" is not the name of one ${kind}. ${fix}`);
}

/** The items of a value such as `a, b`, each as a field of its own. */
export function itemsOf(field: Field): Field[] {
  const values = field.value.split(",").map((it) => it.trim());
  if (values.includes(""))
    throw mistake(field, `"${field.value}" has a comma with no name beside it.`);
  return values.map((value) => ({ ...field, value, spansLines: false }));
}
