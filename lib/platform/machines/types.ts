import type { HostKind, StepResult } from "@/lib/platform/db";

/** A machine, or a fenced folder on one, where commands run. */
export interface HostSpec {
  kind: HostKind;
  /** The working folder of every command. On the practice host it is also the fence. */
  cwd: string;
  kubeContext?: string | null;
}

export interface ExecutionRequest {
  host: HostSpec;
  /** Hidden from commands where they can be confined. */
  dataDir: string;
  command: string;
  /** The PATH that the guard judged it with, for a machine that would set its own. */
  searchPath?: string;
  timeoutMs: number;
  /** Cancels the command. */
  signal: AbortSignal;
  /** Called with all the masked output so far, at most a few times a second. */
  onOutput(output: string): void;
}

export interface Execution {
  ending: StepResult["ending"];
  /** Null unless the command exited by itself. Death by signal is 128 plus its number. */
  exitCode: number | null;
  /** Standard output and error as they came, masked. For `not_started`, the cause. */
  output: string;
  /** Bytes left out of `output` by the cap. */
  omittedBytes: number;
  /** Whether bubblewrap confined the command. */
  confined: boolean;
  /** The command exited but left processes running in its group, and those were ended. */
  leftoversEnded: boolean;
  /** Belay tried to end the command or its leftovers, and some of it still ran. */
  survived?: boolean;
}

/** The connection was lost, or the host did not confirm that a command had ended. */
export interface LostExecution {
  ending: "lost";
  output: string;
}
