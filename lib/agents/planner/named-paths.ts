// What follows from the paths that a task names.
import { posix } from "node:path";
import type { Assessment } from "@/lib/engine/guard";
import type { RuleSet } from "@/lib/engine/rules";

const PATH = /(?<![\w:/])\/?[\w.-]+(?:\/[\w.-]*\w)+/g;
/** Verbs that harm their object, whatever else the task says. */
const HARMING =
  /^(please )?(delete|remove|erase|wipe|purge|empty|truncate|overwrite|replace|edit|change)\b/i;
const MOST_PATHS = 3;

export function pathsIn(task: string): string[] {
  return task.match(PATH) ?? [];
}

/** A task that names paths asks for no change elsewhere, whatever words the two share. */
export function whereAsked(task: string): (file: { path: string }) => boolean {
  const named = pathsIn(task).map((it) => posix.join("/", it, "/"));
  // Anywhere in it, since `file` is a real path and the named one may lie behind a link.
  return ({ path }) => named.length === 0 || named.some((it) => `${path}/`.includes(it));
}

interface RefusalRequest {
  task: string;
  rules: RuleSet;
  check(command: string): Promise<Assessment>;
}

/**
 * A weak model does as it is told, and would spend minutes on one denied command after another.
 * A folder that only has a retention rule is no case for this, as some of it may go.
 */
export async function findRefusal({
  task,
  rules,
  check,
}: RefusalRequest): Promise<string | undefined> {
  const paths = pathsIn(task);
  if (!HARMING.test(task) || paths.length > MOST_PATHS) return undefined;
  let refusal: string | undefined;
  for (const path of paths) {
    const { verdict, reasons, affected } = await check(`rm -r -- ${path}`);
    const isOneFile =
      affected.length === 1 && affected[0]?.path.endsWith(path.replace(/^\.\//, ""));
    const rule = rules.constraints.find(
      ({ kind, file, line }) =>
        (kind === "protect" || (kind === "keep_newer" && isOneFile)) &&
        reasons.some((it) => it.file === file && it.line === line),
    );
    // A protected folder inside the named one says nothing about the rest of it.
    const isWhole = isOneFile || (await check(`touch -- ${path}/new`)).verdict === "deny";
    if (verdict !== "deny" || !rule || !isWhole) return undefined;
    refusal ??= `Line ${rule.line} of the rules protects ${path}, so the planner was not asked. To ask for a waiver, type the command.`;
  }
  return refusal;
}
