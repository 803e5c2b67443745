// What follows from the paths that a task names.
import { posix } from "node:path";

const PATH = /(?<![\w:/])\/?[\w.-]+(?:\/[\w.-]*\w)+/g;

export function pathsIn(task: string): string[] {
  return task.match(PATH) ?? [];
}

/** A task that names paths asks for no change elsewhere, whatever words the two share. */
export function whereAsked(task: string): (file: { path: string }) => boolean {
  const named = pathsIn(task).map((it) => posix.join("/", it, "/"));
  // Anywhere in it, since `file` is a real path and the named one may lie behind a link.
  return ({ path }) => named.length === 0 || named.some((it) => `${path}/`.includes(it));
}
