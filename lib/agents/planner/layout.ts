import type { Layout } from "./types";

/** Whether the window cost a section any of its text, as opposed to a choice to leave that out. */
export function didNotFit({ why, offset }: Layout["sections"][number]): boolean {
  return why === undefined ? offset === null : why === "did_not_fit";
}
