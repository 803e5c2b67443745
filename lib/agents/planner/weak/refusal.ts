import type { ActionRequest } from "../actions";
import { pathsIn } from "../named-paths";

/** Verbs that harm their object, whatever else the task says. */
const HARMING =
  /^(please )?(delete|remove|erase|wipe|purge|empty|truncate|overwrite|replace|edit|change)\b/i;
const MOST_PATHS = 3;

/**
 * Why a task need not be planned: it asks to harm paths, and the rules protect every one. A weak
 * model would spend minutes on one denied command after another. A folder with only a retention
 * rule does not count as protected, since some of its files may go.
 */
export async function findRefusal({
  task,
  rules,
  check,
}: ActionRequest): Promise<string | undefined> {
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
