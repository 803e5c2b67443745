import { expect, test } from "vitest";
import { changeUser } from "@/lib/operations/access";
import {
  approve,
  breakGlass,
  reject,
  removeGroup,
  resubmit,
  revokeGrant,
  saveGroup,
  savePolicy,
} from "@/lib/operations/approvals";
import { cancelRun, cancelRunning, startRun, waiveRule } from "@/lib/operations/runs";
import { freeCopy, restoreFiles } from "@/lib/operations/undo";
import { settleRun } from "@/lib/operations/worker";
import { previewCommand } from "@/lib/policy/assessment";
import { addLocalHost, changeHost, resetPracticeHost } from "@/lib/policy/hosts";
import { acceptModelInstall, lookForModel, saveLimits, setPaused } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { invite, revokeInvite } from "./links";
import { listPeople } from "./people";

const FOR_APPROVERS = [
  approve,
  waiveRule,
  restoreFiles,
  freeCopy,
  previewCommand,
  reject,
  resubmit,
  revokeGrant,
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
  saveGroup,
  removeGroup,
  addLocalHost,
  changeHost,
  saveLimits,
  acceptModelInstall,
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
