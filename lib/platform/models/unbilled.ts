/** Marks a failure for which the provider certainly charged nothing. */
export function unbilled<Failure extends Error>(error: Failure): Failure {
  return Object.assign(error, { unbilled: true });
}

export function isUnbilled(error: unknown): boolean {
  return error instanceof Error && "unbilled" in error;
}
