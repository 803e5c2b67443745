import { createHmac } from "node:crypto";
import { getJson } from "@/lib/db/blobs";
import type { Approval, Host } from "@/lib/db/generated/client";
import type { Tx } from "@/lib/db/store";
import type { Assessment } from "@/lib/guard/types";
import { type Covered, findGrowth } from "./coverage";

/** What an approval is for. */
export interface Subject {
  binding: string;
  ruleVersion: string;
  assessment: Assessment;
}

/** Keyed, so that a secret in the command cannot be guessed from the stored digest. */
export function bindingOf(secret: string, command: string, host: Host): string {
  return createHmac("sha256", secret)
    .update(JSON.stringify([command, host.id, host.cwd]))
    .digest("hex");
}

/** Why an approval no longer covers its command, or null while it does. */
export async function findChange(
  tx: Tx,
  approval: Approval,
  { binding, ruleVersion, assessment }: Subject,
): Promise<{ trigger: "changed"; why: string } | null> {
  if (approval.status === "pending") {
    return { trigger: "changed", why: "The rules changed while it waited, so it is asked anew." };
  }
  const shown = await getJson<Assessment>(tx, approval.assessmentDigest);
  const covered = await getJson<Covered[]>(tx, approval.affectedDigest);
  const growth = findGrowth(covered, assessment.affected);

  const mayStillApprove = await tx.user.count({
    where: { id: approval.decidedById ?? "", disabledAt: null, role: { not: "viewer" } },
  });

  const changes: [boolean, string | undefined][] = [
    [!mayStillApprove, "the person who did may no longer approve"],
    [binding !== approval.binding, "its command, host or working folder changed"],
    [ruleVersion !== approval.ruleVersion, "the rule file changed"],
    [assessment.inputsDigest !== shown.inputsDigest, "a script or file that it relies on changed"],
    [growth !== undefined, growth],
    [shown.exact && !assessment.exact, "its effect can no longer be worked out exactly"],
    [assessment.risk > shown.risk, `its risk rose from ${shown.risk} to ${assessment.risk}`],
  ];
  const change = changes.find(([happened]) => happened)?.[1];
  return change ? { trigger: "changed", why: `It was approved before, but ${change}.` } : null;
}
