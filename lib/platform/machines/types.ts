import type { Wall } from "@/lib/engine/guard";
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
  dataDir: string;
  command: string;
  /** Masked in its output, beside those that the command itself holds. For this machine only. */
  secrets?: string[];
  /** The fence to run it in. With null, it runs outside any. */
  walls: Wall[] | null;
  /** The PATH that the guard judged it with, for a machine that would set its own. */
  searchPath?: string;
  timeoutMs: number;
  /** Cancels the command. */
  signal: AbortSignal;
  /** Called with all the masked output so far, at most a few times a second. */
  onOutput(output: string): void;
}

type Afterwards = "outputDigest" | "freeBytesBefore" | "freeBytesAfter" | "removed" | "audit";

export interface Execution extends Omit<StepResult, Afterwards> {
  /** Standard output and error as they came, masked. For `not_started`, the cause. */
  output: string;
}

/** The connection was lost, or the host did not confirm that a command had ended. */
export interface LostExecution {
  ending: "lost";
  output: string;
}
