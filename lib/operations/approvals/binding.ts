import { createHmac } from "node:crypto";
import { inSlices } from "@/lib/base";
import { type AffectedFile, NO_INPUTS, strongestProof } from "@/lib/engine/guard";
import { type Approval, getList, type Host, type Tx } from "@/lib/platform/db";
import { readAssessment, type StoredAssessment } from "@/lib/policy/assessment";
import { findDrift, findMove } from "@/lib/policy/previews";
import { coveredSchema, findGrowth } from "./coverage";
import { groupsNamedIn } from "./groups";
import { readTally } from "./tally";

/** The command as it stands now, to compare with what was approved. */
export interface Subject {
  binding: string;
  ruleVersion: string;
  stored: StoredAssessment;
  /** Every file, by its real name. `stored` has only the largest, masked. */
  affected: AffectedFile[];
}

/** A digest of a command and where it runs. It is keyed, so a secret cannot be guessed from it. */
export function bindingOf(secret: string, command: string, host: Host): string {
  const machine = host.kind === "ssh" ? [host.address, host.hostKey] : [];
  const pin = host.kubeContext === null ? [] : [host.kubeContext];
  return createHmac("sha256", secret)
    .update(JSON.stringify([command, host.id, host.cwd, ...machine, ...pin]))
    .digest("hex");
}

/** For storing. A script or manifest may hold a short secret, which could be guessed from a plain digest. */
export function keyedInputs(secret: string, { inputsDigest }: { inputsDigest: string }): string {
  if (inputsDigest === NO_INPUTS) return inputsDigest;
  return createHmac("sha256", secret).update(inputsDigest).digest("hex");
}

/** Why an approval no longer covers its command, or undefined while it does. */
export async function whyOutdated(
  tx: Tx,
  approval: Approval,
  { binding, ruleVersion, affected, stored: now }: Subject,
): Promise<string | undefined> {
  if (approval.status === "pending")
    return "The rules changed while it waited, so it needs a new approval.";
  const shown = await readAssessment(tx, approval.assessmentDigest);
  const covered = await getList(tx, approval.affectedDigest, coveredSchema);
  const hasMoved =
    shown.surroundings && now.surroundings && shown.surroundings !== now.surroundings;

  const change = [
    await findLapse(tx, approval),
    findMove(shown, now),
    binding !== approval.binding && "its command, host or working folder changed",
    ruleVersion !== approval.ruleVersion && "the rule file changed",
    groupsNamedIn(now).some((it) => !groupsNamedIn(shown).includes(it)) &&
      "another group must now decide it",
    strongestProof([now.proof, shown.proof]) !== shown.proof &&
      `its environment now asks for a fresh ${now.proof}`,
    hasMoved && "the context, branch, cloud profile or workspace that it would run in changed",
    now.inputsDigest !== shown.inputsDigest &&
      "a script, context or branch that it relies on changed",
    await inSlices(findGrowth(covered, affected)),
    findDrift(shown, now),
    shown.fence?.isOn && now.fence?.isOn === false && "it can no longer be fenced",
    shown.exact && !now.exact && "its effect can no longer be worked out exactly",
    now.risk > shown.risk && `its risk rose from ${shown.risk} to ${now.risk}`,
  ].find(Boolean);
  return change ? `It was approved before, but ${change}.` : undefined;
}

/** Why an approval's votes no longer suffice, as when a voter was disabled. Undefined if they do. */
export async function findLapse(tx: Tx, approval: Approval): Promise<string | undefined> {
  if (approval.breakGlassReason !== null) {
    const isStillAdmin = await tx.user.count({
      where: { id: approval.decidedById ?? "", disabledAt: null, role: "admin" },
    });
    return isStillAdmin ? undefined : "the person who broke the glass is no longer an admin";
  }
  const { missing, votes, groups } = await readTally(tx, approval.id);
  if (missing === 0) return undefined;
  const lapsed = votes.find(({ counts }) => !counts);
  const short = groups.find((it) => it.missing > 0);
  if (lapsed) return `${lapsed.name} may no longer approve it`;
  return `${short ? `the group ${short.name}` : "the host"} now needs more people`;
}
