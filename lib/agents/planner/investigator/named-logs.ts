// Left to itself, a small model guesses at paths instead of opening the log that its task names.
import { CLEANING } from "../intent";
import { pathsIn } from "../named-paths";

const MOST_LOGS = 3;
const LINES = 100;
/** Only logs: another file that a task names may be a database, or hold what no model should see. */
const LOG = /\.(log|err)(\.\d+)?$/;

/** A command that shows the end of the logs that the task names, unless it is about cleaning up. */
export function readOfNamedLogs(task: string): string | undefined {
  const logs = [...new Set(pathsIn(task).filter((path) => LOG.test(path)))].slice(0, MOST_LOGS);
  if (logs.length === 0 || CLEANING.test(task)) return undefined;
  // Safe unquoted: `pathsIn` returns no character that is special to the shell.
  return `tail -n ${LINES} -- ${logs.join(" ")}`;
}
