"use server";

import { formAction, thenOpen } from "@/app/_lib/act";
import {
  cancelRun,
  cancelRunning,
  followUp,
  startGroupRun,
  startRun,
  waiveRule,
} from "@/lib/operations/runs";
import { refreshContext } from "@/lib/operations/transcript";
import { freeCopy, restoreFiles } from "@/lib/operations/undo";
import { settleRun } from "@/lib/operations/worker";

export const startRunAction = formAction(thenOpen("/runs", startRun));
export const startGroupRunAction = formAction(thenOpen("/runs", startGroupRun));
export const followUpAction = formAction(thenOpen("/runs", followUp));
export const cancelRunAction = formAction(cancelRun);
export const cancelRunningAction = formAction(cancelRunning);
export const refreshContextAction = formAction(refreshContext, "discard");
export const settleRunAction = formAction(settleRun);
export const waiveRuleAction = formAction(thenOpen("/runs", waiveRule));
export const restoreFilesAction = formAction(restoreFiles);
export const freeCopyAction = formAction(freeCopy);
