// For what a stolen session must not be enough to do.
import { BelayError, MINUTE_MS } from "@/lib/base";
import type { Proof } from "@/lib/engine/rules";
import type { Actor } from "./roles";

const PROOF_MINUTES = 5;

/** How much longer the person counts as having given it. A passkey also stands for a sign-in. */
export function proofLeftMs({ session }: Actor, proof: Proof): number {
  const signedInAt = proof === "sign-in" ? session?.provedAt : undefined;
  const at = Math.max(signedInAt?.getTime() ?? 0, session?.passkeyAt?.getTime() ?? 0);
  return Math.max(0, at + PROOF_MINUTES * MINUTE_MS - Date.now());
}

export function requireProof(actor: Actor, proof: Proof | undefined): void {
  if (!proof || proofLeftMs(actor, proof) > 0) return;
  const remedy = actor.session
    ? `${proof === "passkey" ? "Use your passkey" : "Sign in again"}, and then repeat this.`
    : "A key cannot give one, so do it in the browser.";
  const needs = `This needs a ${proof} from the last ${PROOF_MINUTES} minutes.`;
  throw new BelayError("forbidden", `${needs} ${remedy}`);
}
