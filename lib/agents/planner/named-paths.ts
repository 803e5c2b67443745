// What follows from the paths that a task names.
import { posix } from "node:path";

const PATH = /(?<![\w:/])\/?[\w.-]+(?:\/[\w.-]*\w)+/g;

export function pathsIn(task: string): string[] {
  return task.match(PATH) ?? [];
}

/** A test of whether a file lies under a path that the task names. With none named, all do. */
export function whereAsked(task: string): (file: { path: string }) => boolean {
  const named = pathsIn(task).map((it) => posix.join("/", it, "/"));
  // Not only at the start: the file's path is resolved, and the named one may pass through a link.
  return ({ path }) => named.length === 0 || named.some((it) => `${path}/`.includes(it));
}
