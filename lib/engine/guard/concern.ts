import { messageOf, plural } from "@/lib/base";
import type { Source } from "@/lib/engine/rules";
import { type Disk, type Effect, type Invocation, isWithin } from "@/lib/engine/shell";
import type { Reason } from "./assessment";
import type { Changes } from "./changes";
import type { Environments } from "./environments";
import type { Foreseen } from "./foreseen";
import type { Policy } from "./policy";

/** A reason not to allow a command. */
export interface Concern extends Reason {
  verdict: "ask" | "deny";
}

/** What a command would do, and what it is judged against. */
export interface Case {
  effects: Effect[];
  /** Those of `effects` that change a file or folder. */
  changes: Changes;
  invocations: Invocation[];
  foreseen: Foreseen[];
  policy: Policy;
  environments: Environments;
  /** The disk as it is today, without the command's changes. */
  disk: Disk;
  /** A path as a person would like to read it. */
  show(path: string): string;
}

/** A sentence about a line of a rule file. */
export type Citation = Omit<Reason, "code">;

export function cite({ file, line }: Source, message: string): Citation {
  return { message, file, line };
}

export function breach(rule: Source, message: string): Concern {
  return { ...cite(rule, message), code: "breaks_rule", verdict: "deny" };
}

/** A rule that may be broken. No permission lifts this. */
export function doubt(rule: Source, message: string): Concern {
  return { ...cite(rule, message), code: "may_break_rule", verdict: "ask" };
}

/** False stands for one that has nothing to look at. */
type Check = (() => Concern[] | Promise<Concern[]>) | false;

/** One check that fails, as when the host does, must not hide what the others find. */
export async function gather(checks: Check[]): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const check of checks) {
    if (!check) continue;
    try {
      const result = check();
      const found = Array.isArray(result) ? result : await result;
      if (found.length > 0) concerns.push(...found);
    } catch (error) {
      const message = `Not every rule could be checked: ${messageOf(error)}`;
      concerns.push({ code: "not_checked", message, verdict: "ask" });
    }
  }
  return concerns;
}

/** Shows paths below the working folder relative to it. */
export function relativeTo(cwd: string): (path: string) => string {
  return (path) => (cwd !== "/" && isWithin(path, cwd) ? path.slice(cwd.length + 1) || "." : path);
}

/** "a.log", or "a.log and 2 more". */
export function firstAndMore(names: string[]): string {
  if (names.length <= 1) return names[0] ?? "";
  const [first = "", ...rest] = new Set(names);
  return rest.length === 0 ? first : `${first} and ${plural(rest.length, "more", "more")}`;
}
