import { posix } from "node:path";
import { escapeGlob, parseShell, simpleCommands, TOOLS } from "@/lib/engine/shell";
import { isEveryday, isProgram, isQuotedProgram, isSubcommand } from "./lexicon";
import { DATABASE_COMMAND } from "./words";

const PLACEHOLDER = /<[\w .|/-]+>|\[[\w .-]+\]|\$\{?\w+\}?|\{\{?\w+\}\}?|\.{3}|…/g;
const SCRIPT = /^[\w./-]+\.(sh|bash|ps1)$/;
/** Such as `migrate:fresh`, which a task runner is given. */
const TASK = /^[a-z][\w-]*(:[a-z][\w-]*)+$/;
const PROGRAM_PATH = /^[\w.-]*\/[\w./-]*\w$/;
const FILE_NAME =
  /^\.[\w.*-]+$|\.(\*|[a-z][a-z\d]{0,7})$|^[A-Z][a-z]+file\*?$|^(LICENSE|CODEOWNERS)$/;
const MAX_CHOICES = 12;

/** The commands that a literal names. `isRun` says that the sentence calls it one. */
export function commandsOf(written: string, isRun: boolean): string[] {
  const text = written.replace(/^\$ /, "").replace(PLACEHOLDER, "").replace(/ +/g, " ").trim();
  const statement = text.replace(/(\(\))?;?$/, "");
  if (DATABASE_COMMAND.test(statement)) return [statement];
  const [program = "", ...words] = text.replace(/^([A-Z_]+=\S* )+/, "").split(" ");
  const isKnown = isProgram(program) || isQuotedProgram(program) || TOOLS.has(program);
  const looksLikeOne =
    SCRIPT.test(program) ||
    (isRun && TASK.test(program)) ||
    (PROGRAM_PATH.test(program) && (isRun || words.length > 0)) ||
    (/^[a-z][\w-]*$/.test(program) &&
      (isRun || words.some((it) => /^--?[a-z]/.test(it)) || isSubcommand(words[0] ?? "")));
  if (!(isKnown || looksLikeOne) || (words.length === 0 && isEveryday(program))) return [];

  const all = text.split(" ");
  const at = all.findIndex((word, index) => index > 0 && choicesOf(word, index).length > 1);
  const choices = at === -1 ? [] : choicesOf(all[at] ?? "", at);
  const commands = at === -1 ? [text] : choices.map((it) => all.with(at, it).join(" "));
  return commands.filter(isCommand);
}

/** Whether the guard would match more than was written: it ignores these parts of a command. */
export function isLoose(written: string): boolean {
  // After an option, a placeholder only shows how the command goes on.
  const text = written.replace(/^\$ /, "").replace(/( --?\w\S*)( <[\w-]+>)+$/, "$1");
  return /^[A-Z_]+=|[<>*$[]|\{\w+\}| --$/.test(text);
}

/** The absolute patterns that a literal names, if it is a path. */
export function pathsOf(written: string, file: string): string[] {
  const text = written.replace(/<[\w-]+>|\{\w+\}/g, "*").replace(/(?<=.)\/(\*{1,2}|\.{3})?$/, "/");
  const isPath = text.includes("/") || FILE_NAME.test(text);
  if (!isPath || /^[~@-]|[\s$:()<>=|"'\\]/.test(text) || !/[\p{L}\d]/u.test(text)) return [];
  const [, head = text, choices = "", tail = ""] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(text) ?? [];
  const paths = choices.split(",", MAX_CHOICES).map((it) => head + it + tail);
  return paths
    .filter((it) => !/[{},]/.test(it))
    .map((it) => (it.includes("*") && !it.includes("/") ? `**/${it}` : it))
    .map((it) => posix.resolve(escapeGlob(posix.dirname(file)), it));
}

/** `apply/delete`, `apply|delete` and `{apply,delete}`, but not `pod/web` or `origin/main`. */
function choicesOf(word: string, index: number): string[] {
  const choices = word.replace(/^[{(](.*)[})]$/, "$1").split(/[/|,]/, MAX_CHOICES);
  if (choices.every((it) => /^--?[a-z][\w-]*$/i.test(it))) return choices;
  if (!choices.every((it) => /^[a-z][a-z-]*$/.test(it))) return [];
  const known = choices.filter(isSubcommand).length;
  return known >= (index === 1 ? 1 : 2) ? choices : [];
}

function isCommand(text: string): boolean {
  if (/[({;]|\w, | = |\s[–—]\w/.test(text.replace(/"[^"]*"|'[^']*'/g, ""))) return false;
  try {
    return parseShell(text).error === undefined && simpleCommands(text).length > 0;
  } catch {
    // Past the parser's limits.
    return false;
  }
}
