// make, just and other task runners. Their languages are read only as far as bans need.
import type { Call } from "../../context";
import { find } from "../../files/locate";
import { readInput } from "../../files/read";
import { HOLE, isKnown } from "../../holes";
import { parseArguments } from "../../options";
import { nameOf, parentOf } from "../../paths";
import { noteUnread } from "../spellings";
import { enter, nearest, runLine } from "./environment";

const TASK_FILES: Record<string, string[]> = {
  make: ["GNUmakefile", "makefile", "Makefile"],
  just: ["justfile", "Justfile", ".justfile"],
  task: ["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"],
  mise: ["mise.toml", ".mise.toml"],
  poe: ["pyproject.toml"],
};
const OPTIONS = {
  flags: "-n|--dry-run|--just-print -l|--list -v|--version -h|--help",
  values: "-C|--directory|-d|--dir -f|--file|--justfile|--taskfile",
};
const ASSIGNMENT = /^(?:export +|override +)?([\w.-]+) *(?:[:?+]|::)?= *(.*)$/;
const HEADER = /^@?([^\s:#=][^:#]*?) *::?(?!=)([^;#]*)(?:;(.*))?/;
const INCLUDE = /^(?:-?include|import\??) +(.+)$/gm;
const REFERENCE = /\$\$|\$[({]([^(){}]*)[)}]|\$[@<^*?]|\{\{ *([^{}]*?) *\}\}/g;
const MOST_EXPANSIONS = 5;

interface Recipe {
  needs: string[];
  lines: string[];
}

export function runsTasks(name: string): boolean {
  return Object.hasOwn(TASK_FILES, name);
}

export async function followTasks(from: Call, runner: string): Promise<void> {
  const args = parseArguments(from.args, OPTIONS);
  if (args.has("-n", "-v", "-h") || (args.has("-l") && runner !== "make")) return;
  if (runner === "mise" && !/^(run|r)$/.test(args.operands[0] ?? "")) return;
  const call = await enter(from, args.last("-C"), "");
  const path = args.last("-f") ?? (await nearest(call, TASK_FILES[runner] ?? []));
  if (path === undefined) return;
  const what = `the tasks of ${isKnown(path) ? nameOf(path) : runner}`;
  let text = await readInput(call, path);
  if (runner !== "make" && runner !== "just") return noteUnread(call, what, text);

  for (const [, list = ""] of text.matchAll(INCLUDE)) {
    for (const file of list.replace(/["']/g, "").trim().split(/\s+/)) {
      // A file of settings holds no recipe, and may hold secrets.
      const isAbsent = !/[$*]/.test(file) && (await find(call, file, true))?.absence === "missing";
      if (!isAbsent && !/\.env\b/.test(file)) text += `\n${await readInput(call, file)}`;
    }
  }
  if (!isKnown(text)) noteUnread(call, what, HOLE);
  const { recipes, variables } = readRecipes(
    [text, ...args.operands.filter(isAssignment)].join("\n"),
    runner,
  );
  const named = args.operands.filter((it) => !isAssignment(it) && !/^\d+$/.test(it));
  const first = [...recipes.keys()].filter((it) => !/^[.%]/.test(it)).slice(0, 1);
  const goals = named.length > 0 ? named : [variables.get(".DEFAULT_GOAL") ?? first].flat();
  // A goal with no recipe of its own may be made by a pattern rule.
  if (!goals.slice(0, runner === "just" ? 1 : undefined).every((it) => recipes.has(it)))
    noteUnread(call, what, text);

  const at = runner === "just" ? await enter(call, parentOf(path), "") : call;
  const due = new Set(goals);
  for (const goal of due) {
    const { needs = [], lines = [] } = recipes.get(goal) ?? {};
    for (const need of expand(needs.join(" "), variables, runner).match(/[^\s()|]+/g) ?? [])
      due.add(need);
    for (const line of lines) {
      const script = expand(line, variables, runner).replace(/^[\s@+-]+/, "");
      await runLine(at, script, what);
    }
  }
}

function isAssignment(word: string): boolean {
  return word.includes("=");
}

function readRecipes(
  text: string,
  runner: string,
): { recipes: Map<string, Recipe>; variables: Map<string, string> } {
  const recipes = new Map<string, Recipe>();
  const variables = new Map([["MAKE", "make"]]);
  let open: Recipe[] = [];
  for (const line of text.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const [, name, value = ""] = ASSIGNMENT.exec(line) ?? [];
    const [, targets, needs = "", inline] = HEADER.exec(line) ?? [];
    if (/^\s/.test(line)) {
      for (const recipe of open) recipe.lines.push(line);
    } else if (name !== undefined) {
      variables.set(name, runner === "just" ? value.replace(/^(["'])(.*)\1$/, "$2") : value);
    } else if (targets !== undefined) {
      // In a justfile, the words after a recipe's name are its parameters.
      open = targets.split(/\s+/, runner === "just" ? 1 : undefined).map((target) => {
        const recipe = recipes.get(target) ?? { needs: [], lines: [] };
        recipe.needs.push(needs);
        if (inline) recipe.lines.push(inline);
        recipes.set(target, recipe);
        return recipe;
      });
    }
  }
  return { recipes, variables };
}

function expand(
  text: string,
  variables: Map<string, string>,
  runner: string,
  level: number = 0,
): string {
  return text.replace(REFERENCE, (reference, ofMake?: string, ofJust?: string) => {
    if (reference.startsWith("$") !== (runner === "make")) return reference;
    if (reference === "$$") return "$";
    const value = variables.get(ofMake ?? ofJust ?? "");
    if (value === undefined || level >= MOST_EXPANSIONS) return HOLE;
    return expand(value, variables, runner, level + 1);
  });
}
