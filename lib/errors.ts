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

/** The pages and the server are bundled apart, so `instanceof BelayError` would miss. */
export function isBelayError(error: unknown, code?: ErrorCode): error is BelayError {
  if (!(error instanceof Error) || error.name !== "BelayError") return false;
  return code === undefined || (error as BelayError).code === code;
}

/** What can be told to a user: Belay's own errors, and a full disk, which any write can meet. */
export function asExpected(error: unknown): BelayError | undefined {
  if (isBelayError(error)) return error;
  if (!/database or disk is full|disk I\/O error/.test(messageOf(error))) return undefined;
  return new BelayError(
    "unavailable",
    "The disk that holds Belay's data is full or failing, and Belay runs no command that it " +
      "cannot record. Free some space on that machine, and try again.",
    { cause: error },
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null | undefined)?.code;
}
