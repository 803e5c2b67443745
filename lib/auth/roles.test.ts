import { expect, test } from "vitest";
import { approve, breakGlass, reject } from "@/lib/approvals/decide";
import { savePolicy } from "@/lib/approvals/policy";
import { resubmit } from "@/lib/approvals/resubmit";
import { resetPracticeHost } from "@/lib/inventory/practice";
import { addLocalHost, changeHost } from "@/lib/inventory/save-host";
import { cancelRun, cancelRunning } from "@/lib/runs/cancel";
import { previewCommand } from "@/lib/runs/preview";
import { waiveRule } from "@/lib/runs/waive";
import { freeCopy, restoreFiles } from "@/lib/undo/restore";
import { settleRun } from "@/lib/runs/settle";
import { startRun } from "@/lib/runs/start";
import { installModel, lookForModel } from "@/lib/settings/install-model";
import { saveLimits } from "@/lib/settings/limits";
import { setPaused } from "@/lib/settings/pause";
import { openBelay } from "@/lib/testing/belay";
import { invite, revokeInvite } from "./links";
import { changeUser, listPeople } from "./people";

const FOR_APPROVERS = [
  approve,
  waiveRule,
  restoreFiles,
  freeCopy,
  previewCommand,
  reject,
  resubmit,
  startRun,
  cancelRun,
  cancelRunning,
  settleRun,
  setPaused,
  resetPracticeHost,
  lookForModel,
];
const FOR_ADMINS = [
  breakGlass,
  savePolicy,
  addLocalHost,
  changeHost,
  saveLimits,
  installModel,
  invite,
  revokeInvite,
  changeUser,
  listPeople,
];

test.each([
  ["viewer", [...FOR_APPROVERS, ...FOR_ADMINS]],
  ["approver", FOR_ADMINS],
])("a %s is refused everything above that role, and nothing is recorded", async (role, verbs) => {
  const { ctx, addUser } = await openBelay();
  const actor = await addUser(role);
  for (const verb of verbs) {
    await expect(verb(ctx, actor, {}), verb.name).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(await ctx.db.event.count()).toBe(0);
});
