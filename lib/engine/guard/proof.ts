// An environment can demand that whoever approves high risk in it proves again who they are.
import type { Constraint, Proof } from "@/lib/engine/rules";
import { isHarmless } from "@/lib/engine/shell";
import type { Case } from "./concern";

/** Like a restriction, a demand holds wherever the command may be. */
export function findProof({ effects, environments, policy }: Case): Proof | undefined {
  const changes = effects.filter((it) => !isHarmless(it));
  const isMet = (rule: Constraint): boolean =>
    rule.kind === "environment" &&
    rule.proof !== undefined &&
    (changes.length > 0 ? changes : effects).some((it) =>
      environments.mayBeIn({ ...rule, in: [rule.name] }, environments.ofEffect(it)),
    );
  return demandedBy(policy.constraints.filter(isMet));
}

export function demandedBy(constraints: Constraint[]): Proof | undefined {
  return strongestProof(
    constraints.map((it) => (it.kind === "environment" ? it.proof : undefined)),
  );
}

export function strongestProof(proofs: (Proof | undefined)[]): Proof | undefined {
  return proofs.includes("passkey") ? "passkey" : proofs.find(Boolean);
}
