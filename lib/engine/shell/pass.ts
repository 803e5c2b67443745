import { Budget } from "./budget";
import type { OtherShell } from "./dialects/shell";

/** How much of the disk a pass lists: no folder tree at all, a little, or up to the limits. */
export type Effort = "glance" | "brief" | "full";

/** One way of following a command. A check may take several, each with its own budget. */
export class Pass {
  readonly budget = new Budget();
  /** The shells that may run a part of the command, and would read it differently from bash. */
  readonly differsIn = new Set<OtherShell>();
  /** Whether a listing was left out or cut short that a full pass would make. */
  isCut = false;

  constructor(
    readonly effort: Effort = "full",
    /** Where the shell is not known, these are taken in place of bash. */
    readonly assumes: readonly OtherShell[] = [],
    /** The paths that rules restrict. Past a limit, they are looked at first. */
    readonly watched: () => Promise<string[]> = async () => [],
  ) {}
}
