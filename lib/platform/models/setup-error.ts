import { BelayError, messageOf } from "@/lib/base";

/** A failure to find or install something. Pages show the problem and the remedy apart. */
export class SetupError extends BelayError {
  constructor(
    readonly problem: string,
    readonly remedy: string,
  ) {
    super("unavailable", `${problem} ${remedy}`);
  }
}

export function explainSetup(error: unknown): { problem: string; remedy: string } {
  if (error instanceof SetupError) return { problem: error.problem, remedy: error.remedy };
  return {
    problem: `Setting up the model failed (${messageOf(error)}).`,
    remedy: "Check that Belay's data folder can be written to and has room, then try again.",
  };
}
