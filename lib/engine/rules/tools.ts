import { posix } from "node:path";
import { BUILTINS, RESOURCE_KINDS, type ToolDescription } from "@/lib/engine/shell";
import { type Field, mistake } from "./fields";
import type { Constraint } from "./types";

const DETAILS = ["does", "operands", "options"];
const DOES = ["read", "change", "destroy"] as const;
const OPERANDS = ["files", "text", ...RESOURCE_KINDS] as const;

const PROGRAM = /^(\/[\w.+@/-]*)?\w[\w.+-]*$/;
const SUBCOMMAND = /^\w[\w:-]*$/;
const OPTION = /^--?\w[\w.-]*=?$/;
/** Bash's own words, beyond those that Belay follows. */
const SHELL_WORDS =
  /^(alias|bg|bind|builtin|caller|command|comp(gen|lete|opt)|coproc|dirs|disown|enable|fc|fg|getopts|hash|help|history|jobs|let|logout|suspend|times?|ulimit|umask|unalias|wait)$/;

/** Compiles a `tool` statement, which describes one subcommand of the user's own program. */
export function compileTool(subject: Field, details: Field[]): Constraint {
  const stranger = details.find(({ key }) => !DETAILS.includes(key));
  if (stranger) {
    const fix = `Use ${DETAILS.join(" or ")}, or start a new statement with "- ".`;
    throw mistake(stranger, `"${stranger.key}" does not go with "tool". ${fix}`);
  }
  const [does, operands, options] = DETAILS.map((key) => details.find((it) => it.key === key));
  if (!does) {
    const fix = 'Add "does: read", "does: change" or "does: destroy" on the next line.';
    throw mistake(subject, `"tool" is not complete. ${fix}`);
  }
  return {
    kind: "tool",
    file: subject.file,
    line: subject.line,
    ...leadingWords(subject),
    does: oneOf(does, DOES),
    operands: operands && oneOf(operands, OPERANDS),
    options: options ? optionList(options) : [],
  };
}

function leadingWords(field: Field): Pick<ToolDescription, "program" | "words"> {
  const [program = "", ...words] = field.value.split(/\s+/);
  if (!PROGRAM.test(program)) {
    throw mistake(field, `"${program}" is not one program. Write its bare name or its full path.`);
  }
  const name = posix.basename(program);
  if (BUILTINS.has(name) || SHELL_WORDS.test(name)) {
    const fix = "Remove the statement, or use allow_run, confirm or forbid.";
    throw mistake(field, `Belay judges ${name} itself, so it cannot be described. ${fix}`);
  }
  const odd = words.find((word) => !SUBCOMMAND.test(word));
  if (odd !== undefined) {
    const fix = 'Write plain words here, and the rest under "options" or "operands".';
    throw mistake(field, `"${odd}" is not a subcommand. ${fix}`);
  }
  return { program, words };
}

function oneOf<Choice extends string>(field: Field, choices: readonly Choice[]): Choice {
  const choice = choices.find((it) => it === field.value.toLowerCase());
  if (choice) return choice;
  const fix = `Write one of: ${choices.join(", ")}.`;
  throw mistake(field, `"${field.value}" is not a choice for "${field.key}". ${fix}`);
}

function optionList(field: Field): string[] {
  const options = field.value.split(/[\s,]+/).filter(Boolean);
  const odd = options.find((option) => !OPTION.test(option));
  if (odd === undefined) return options;
  const fix = 'Write them as in "--json -v --since=", where = marks one that takes a value.';
  throw mistake(field, `"${odd}" is not an option. ${fix}`);
}
