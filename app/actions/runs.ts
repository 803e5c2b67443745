"use server";

import { redirect } from "next/navigation";
import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import {
  cancelRun,
  cancelRunning,
  startGroupRun,
  startRun,
  waiveRule,
} from "@/lib/operations/runs";
import { refreshContext } from "@/lib/operations/transcript";
import { freeCopy, restoreFiles } from "@/lib/operations/undo";
import { settleRun } from "@/lib/operations/worker";

export async function startRunAction(form: FormData): Promise<ActionResult> {
  return act(form, async (...call) => redirect(`/runs/${await startRun(...call)}`));
}

export async function startGroupRunAction(form: FormData): Promise<ActionResult> {
  return act(form, async (...call) => redirect(`/runs/${await startGroupRun(...call)}`));
}

export async function cancelRunAction(form: FormData): Promise<ActionResult> {
  return act(form, cancelRun);
}

export async function cancelRunningAction(form: FormData): Promise<ActionResult> {
  return act(form, cancelRunning);
}

export async function refreshContextAction(form: FormData): Promise<ActionResult> {
  return act(form, (ctx, actor, input) =>
    refreshContext(ctx, actor, { ...input, discard: form.getAll("discard") }),
  );
}

export async function settleRunAction(form: FormData): Promise<ActionResult> {
  return act(form, settleRun);
}

export async function waiveRuleAction(form: FormData): Promise<ActionResult> {
  return act(form, async (...call) => redirect(`/runs/${await waiveRule(...call)}`));
}

export async function restoreFilesAction(form: FormData): Promise<ActionResult> {
  return act(form, restoreFiles);
}

export async function freeCopyAction(form: FormData): Promise<ActionResult> {
  return act(form, freeCopy);
}
