"use server";

import { redirect } from "next/navigation";
import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import {
  approve,
  breakGlass,
  reject,
  resubmit,
  savePolicy,
  sendBack,
} from "@/lib/operations/approvals";

export async function approveAction(form: FormData): Promise<ActionResult> {
  return act(form, approve);
}

export async function rejectAction(form: FormData): Promise<ActionResult> {
  return act(form, reject);
}

export async function sendBackAction(form: FormData): Promise<ActionResult> {
  return act(form, sendBack);
}

export async function breakGlassAction(form: FormData): Promise<ActionResult> {
  return act(form, breakGlass);
}

export async function resubmitAction(form: FormData): Promise<ActionResult> {
  return act(form, async (...call) => redirect(`/runs/${await resubmit(...call)}`));
}

export async function savePolicyAction(form: FormData): Promise<ActionResult> {
  const approverIds = form.getAll("approverIds");
  return act(form, (ctx, actor, input) => savePolicy(ctx, actor, { ...input, approverIds }));
}
