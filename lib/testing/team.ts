// A Belay with an admin, two approvers and a local host that holds a.txt.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { approve, savePolicy } from "@/lib/operations/approvals";
import type { Actor } from "@/lib/team/auth";
import { openBelay } from "./belay";

export async function openTeam(policy = {}) {
  const belay = await openBelay();
  const { ctx, admin } = belay;
  const host = await belay.addHost();
  const at = (name: string) => join(host.cwd, name);
  writeFileSync(at("a.txt"), "a");
  const ada = await belay.addUser("approver", "ada");
  const bo = await belay.addUser("approver", "bo");
  const defaults = { hostId: host.id, quorum: 1, highRiskQuorum: 1, soloMode: true };
  const setPolicy = (changes: object) =>
    savePolicy(ctx, admin, { ...defaults, ...policy, ...changes });
  await setPolicy({});
  return {
    ...belay,
    host,
    at,
    ada,
    bo,
    setPolicy,
    /** The admin types a command, and it comes to wait. */
    async ask(text: string) {
      const runId = await belay.command(text, host.id);
      const { id: approvalId, stepId } = await belay.pendingApproval(runId);
      const yes = (actor: Actor, choices = {}) =>
        approve(ctx, actor, { approvalId, confirmation: host.name, ...choices });
      return { runId, approvalId, stepId, yes };
    },
  };
}
