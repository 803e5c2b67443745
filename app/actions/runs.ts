"use server";

import { redirect } from "next/navigation";
import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { cancelRun, cancelRunning } from "@/lib/runs/cancel";
import { settleRun } from "@/lib/runs/settle";
import { startRun } from "@/lib/runs/start";
import { startGroupRun } from "@/lib/runs/start-group";
import { refreshContext } from "@/lib/runs/transcript/recover";
import { waiveRule } from "@/lib/runs/waive";
import { freeCopy, restoreFiles } from "@/lib/undo/restore";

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
