import { BelayError } from "@/lib/base";

/** A failure for which the provider certainly charged nothing. */
export function unbilled(message: string): BelayError {
  return Object.assign(new BelayError("unavailable", message), { unbilled: true });
}

export function isUnbilled(error: unknown): boolean {
  return error instanceof Error && "unbilled" in error;
}
