// How long a hook waits for a person.
import { BelayError } from "@/lib/base";

const LONGEST_WAIT_SECONDS = 3600;
export const USUAL_WAIT = "45";
/** Beyond the wait, for the last check, the last request and an undo copy. */
export const GRACE_SECONDS = 20;

export function readWait(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= LONGEST_WAIT_SECONDS) return Number(text);
  throw new BelayError("invalid", `--wait must be from 0 to ${LONGEST_WAIT_SECONDS} seconds.`);
}
