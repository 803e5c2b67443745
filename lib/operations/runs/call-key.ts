import { createHmac } from "node:crypto";

interface Call {
  command: string;
  cwd: string;
  machine: string;
}

/** What tells one agent's call from another. It is keyed, so a secret cannot be guessed from it. */
export function callKeyOf(
  secret: string,
  { command, cwd, machine }: Call,
  keyId?: number | null,
): string {
  return createHmac("sha256", secret)
    .update(JSON.stringify([command, cwd, machine, keyId]))
    .digest("hex");
}

/** The same call with a statement left out is a request of its own. */
export function waivedKeyOf(callKey: string): string {
  return `waived ${callKey}`;
}
