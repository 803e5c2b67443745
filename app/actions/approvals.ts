"use server";

import { formAction, thenOpen } from "@/app/_lib/act";
import {
  approve,
  breakGlass,
  reject,
  removeGroup,
  resubmit,
  revokeGrant,
  saveGroup,
  savePolicy,
  sendBack,
} from "@/lib/operations/approvals";

export const approveAction = formAction(approve);
export const rejectAction = formAction(reject);
export const sendBackAction = formAction(sendBack);
export const breakGlassAction = formAction(breakGlass);
export const resubmitAction = formAction(thenOpen("/runs", resubmit));
export const revokeGrantAction = formAction(revokeGrant);
export const savePolicyAction = formAction(savePolicy, "approverIds");
export const saveGroupAction = formAction(saveGroup, "memberIds");
export const removeGroupAction = formAction(removeGroup);
