export type ErrorCode =
  /** The caller's input or a user's file is wrong. */
  | "invalid"
  | "too_large"
  /** No key, or a wrong one. */
  | "unauthorized"
  | "forbidden"
  | "rate_limited"
  | "not_found"
  /** Someone else got there first, or the thing is no longer in the needed state. */
  | "conflict"
  /** The call would take billed spend past a cap. */
  | "over_budget"
  /** Something Belay relies on is down, missing or damaged. */
  | "unavailable";

/** An expected failure. Its message is for the user and names the cause and the remedy. */
export class BelayError extends Error {
  override readonly name = "BelayError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A mistake at one line of a user's file. */
export class LineError extends BelayError {
  constructor(readonly at: { file: string; line: number; problem: string }) {
    super("invalid", `${at.file}, line ${at.line}: ${at.problem}`);
  }
}

export function isLineError(error: unknown): error is LineError {
  return isBelayError(error) && "at" in error;
}

/** The pages and the server are bundled apart, so `instanceof BelayError` would miss. */
export function isBelayError(error: unknown, code?: ErrorCode): error is BelayError {
  if (!(error instanceof Error) || error.name !== "BelayError") return false;
  return code === undefined || (error as BelayError).code === code;
}

const DATABASE_TROUBLES: [RegExp, string][] = [
  [
    /database or disk is full|disk I\/O error|could not .*No space left|could not extend file/,
    "The disk that holds Belay's data is full or failing, and Belay runs no command that it " +
      "cannot record. Free some space on that machine, and try again.",
  ],
  [
    /Can't reach database server|Server has closed the connection|Connection terminated|terminating connection|not queryable|the database system is/,
    "PostgreSQL is down or out of reach, and Belay runs no command that it cannot record. Check " +
      "that the server runs and that its disk is not full, and try again.",
  ],
];

/** What can be told to a user: Belay's own errors, and those that any write can meet. */
export function asExpected(error: unknown): BelayError | undefined {
  if (isBelayError(error)) return error;
  const [, message] = DATABASE_TROUBLES.find(([sign]) => sign.test(messageOf(error))) ?? [];
  return message ? new BelayError("unavailable", message, { cause: error }) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null | undefined)?.code;
}
