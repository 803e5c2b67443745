// The first two reads of a diagnosis need no model. Left to itself, a small one guesses at paths.
import { posix } from "node:path";
import type { Context } from "@/lib/platform/context";
import { machineOf } from "@/lib/platform/machines";
import { CLEANING } from "../intent";
import { pathsIn } from "../named-paths";
import type { Situation } from "../types";

const MOST_LOGS = 3;
const LINES = 100;
const MOST_PATHS_TRIED = 50;
const MOST_LISTED = 10;
/** Only logs: another file that a task names may be a database, or hold what no model should see. */
const LOG = /\.(log|err)(\.\d+)?$/;

/**
 * Reads the end of the logs that the task names, and then lists the files that those name.
 * The paths are safe unquoted, as `pathsIn` returns no character that is special to the shell.
 */
export async function nextOpeningRead(
  { config }: Context,
  { task, host, history }: Situation,
): Promise<string | undefined> {
  const logs = [...new Set(pathsIn(task).filter((path) => LOG.test(path)))].slice(0, MOST_LOGS);
  if (logs.length === 0 || CLEANING.test(task)) return undefined;
  const tail = `tail -n ${LINES} -- ${logs.join(" ")}`;
  const [first, second] = history;
  if (!first) return tail;
  if (second || first.command !== tail) return undefined;

  const latestFirst = new Set(pathsIn(first.output).reverse());
  const named = [...latestFirst].filter((it) => !logs.includes(it)).slice(0, MOST_PATHS_TRIED);
  const facts = await machineOf(host, config).facts();
  const found = await facts.stat(named.map((path) => posix.resolve(host.cwd, path)));
  const existing = named.filter((_, at) => typeof found[at] === "object").slice(0, MOST_LISTED);
  return existing.length > 0 ? `ls -ld -- ${existing.join(" ")}` : undefined;
}
