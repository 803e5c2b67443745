import { createHmac } from "node:crypto";
import { inSlices } from "@/lib/base/steps";
import type { Assessment } from "@/lib/engine/guard";
import { type Approval, getJson, getList, type Host, type Tx } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { type Covered, findDrift, findGrowth } from "./coverage";
import { readTally } from "./tally";

/** What an approval is for. */
export interface Subject {
  binding: string;
  ruleVersion: string;
  assessment: Assessment;
}

/** Keyed, so that a secret in the command cannot be guessed from the stored digest. */
export function bindingOf(secret: string, command: string, host: Host): string {
  const machine = host.kind === "ssh" ? [host.address, host.hostKey] : [];
  const pin = host.kubeContext === null ? [] : [host.kubeContext];
  return createHmac("sha256", secret)
    .update(JSON.stringify([command, host.id, host.cwd, ...machine, ...pin]))
    .digest("hex");
}

/** Why an approval no longer covers its command, or null while it does. */
export async function findChange(
  tx: Tx,
  approval: Approval,
  { binding, ruleVersion, assessment }: Subject,
  { cluster, surroundings }: Pick<StoredAssessment, "cluster" | "surroundings">,
): Promise<{ trigger: "changed"; why: string } | null> {
  if (approval.status === "pending") {
    return { trigger: "changed", why: "The rules changed while it waited, so it is asked anew." };
  }
  const shown = await getJson<StoredAssessment>(tx, approval.assessmentDigest);
  const covered = await getList<Covered>(tx, approval.affectedDigest);
  const growth = await inSlices(findGrowth(covered, assessment.affected));
  const drift = findDrift(shown.cluster, cluster);
  const hasMoved = !!shown.surroundings && !!surroundings && shown.surroundings !== surroundings;
  const lapse = await findLapse(tx, approval);

  const changes: [boolean, string | undefined][] = [
    [lapse !== undefined, lapse],
    [cluster?.context !== shown.cluster?.context, "its Kubernetes context changed"],
    [binding !== approval.binding, "its command, host or working folder changed"],
    [ruleVersion !== approval.ruleVersion, "the rule file changed"],
    [hasMoved, "the context, branch, cloud profile or workspace that it would run in changed"],
    [
      assessment.inputsDigest !== shown.inputsDigest,
      "a script, context or branch that it relies on changed",
    ],
    [growth !== undefined, growth],
    [drift !== undefined, drift],
    [shown.exact && !assessment.exact, "its effect can no longer be worked out exactly"],
    [assessment.risk > shown.risk, `its risk rose from ${shown.risk} to ${assessment.risk}`],
  ];
  const change = changes.find(([happened]) => happened)?.[1];
  return change ? { trigger: "changed", why: `It was approved before, but ${change}.` } : null;
}

/** Why the people behind an approval no longer suffice, if they do not. */
export async function findLapse(tx: Tx, approval: Approval): Promise<string | undefined> {
  if (approval.breakGlassReason !== null) {
    const isStillAdmin = await tx.user.count({
      where: { id: approval.decidedById ?? "", disabledAt: null, role: "admin" },
    });
    return isStillAdmin ? undefined : "the person who broke the glass is no longer an admin";
  }
  const { missing, votes } = await readTally(tx, approval.id);
  if (missing === 0) return undefined;
  const lapsed = votes.find(({ counts }) => !counts);
  return lapsed ? `${lapsed.name} may no longer approve it` : "the host now needs more people";
}
