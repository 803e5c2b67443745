import { posix } from "node:path";
import { BelayError } from "@/lib/errors";
import { escapeGlob } from "@/lib/shell/glob";
import { LIMITS } from "@/lib/shell/limits";
import { parseShell, simpleCommands } from "@/lib/shell/parse";
import { parseCount, parseDuration, parseSize } from "./quantities";
import type { Constraint, Source } from "./types";

/** One `key: value` of a statement. */
export interface Field extends Source {
  key: string;
  value: string;
}

interface Grammar {
  /** The keys that may go with the statement's own. If there are any, at least one is needed. */
  details?: Record<string, (subject: Field, detail: Field) => Constraint>;
  alone?(subject: Field): Constraint;
}

const STATEMENTS: Record<string, Grammar> = {
  protect: { alone: (it) => ({ kind: "protect", ...onPath(it) }) },
  keep: {
    details: {
      newer_than: (it, age) => ({
        kind: "keep_newer",
        ...onPath(it),
        ageMs: quantity(age, parseDuration, "an age such as 7d, 12h or 30min"),
      }),
      at_least: (it, count) => ({
        kind: "keep_count",
        ...onPath(it),
        atLeast: quantity(count, parseCount, "a whole number from 1 up"),
      }),
    },
  },
  limit: {
    details: {
      max_delete: (it, size) => ({
        kind: "limit",
        ...onPath(it),
        maxBytes: quantity(size, parseSize, "a size such as 500MB or 1.5GB"),
      }),
    },
  },
  forbid: { alone: (it) => ({ kind: "forbid", ...onCommand(it) }) },
  confirm: { alone: (it) => ({ kind: "confirm", ...onCommand(it) }) },
  allow_delete: { alone: (it) => ({ kind: "allow_delete", ...onPath(it) }) },
  allow_run: { alone: (it) => ({ kind: "allow_run", ...onCommand(it) }) },
};

export function mistake({ file, line }: Source, message: string): BelayError {
  return new BelayError("invalid", `${file}, line ${line}: ${message}`);
}

/** The constraints that one list item of a `belay` block states. */
export function compileStatement(fields: Field[], at: Source): Constraint[] {
  const subject = fields.find(({ key }) => Object.hasOwn(STATEMENTS, key));
  if (!subject) {
    const known = Object.keys(STATEMENTS).join(", ");
    throw mistake(at, `"${fields[0]?.key ?? ""}" is not a statement. Start with one of: ${known}.`);
  }
  const { details = {}, alone } = STATEMENTS[subject.key] ?? {};
  const choices = Object.keys(details).join(" or ");

  const constraints = fields
    .filter((field) => field !== subject)
    .map((field) => {
      const compile = Object.hasOwn(details, field.key) ? details[field.key] : undefined;
      if (compile) return compile(subject, field);
      const fix = choices ? `Use ${choices}` : "Remove it";
      const problem = `"${field.key}" does not go with "${subject.key}".`;
      throw mistake(field, `${problem} ${fix}, or start a new statement with "- ".`);
    });
  if (alone) return [alone(subject)];
  if (constraints.length > 0) return constraints;
  throw mistake(subject, `"${subject.key}" is not complete. Add ${choices} on the next line.`);
}

function onPath(field: Field): Source & { path: string } {
  const { file, line, value } = field;
  if (/^~|\$[{\w]/.test(value)) {
    throw mistake(field, `"${value}" depends on who runs the command. Write the path in full.`);
  }
  if (/\{.*,.*\}|,\s*\/|\s\//.test(value)) {
    throw mistake(field, `"${value}" looks like several paths. Write one statement for each.`);
  }
  return { file, line, path: posix.resolve(escapeGlob(posix.dirname(file)), value) };
}

function onCommand(field: Field): Source & { command: string } {
  const { file, line, value } = field;
  const error = value.length > LIMITS.characters.most ? "too long" : parseShell(value).error;
  if (error || simpleCommands(value).length === 0) {
    const cause = error ?? "it names no program";
    throw mistake(field, `this is not a command (${cause}). Write it as you would in a shell.`);
  }
  return { file, line, command: value };
}

function quantity(field: Field, parse: (text: string) => number | undefined, kind: string): number {
  const amount = parse(field.value);
  if (amount !== undefined) return amount;
  throw mistake(field, `"${field.value}" is not clear as ${field.key}. Write ${kind}.`);
}
