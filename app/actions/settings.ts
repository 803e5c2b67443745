"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { saveGatewaySettings } from "@/lib/insight/gateway";
import { addLocalHost, addSshHost, changeHost, resetPracticeHost } from "@/lib/policy/hosts";
import { acceptModelInstall, lookForModel, saveLimits, setPaused } from "@/lib/team/settings";

export async function pauseAction(form: FormData): Promise<ActionResult> {
  return act(form, (ctx, actor) => setPaused(ctx, actor, true));
}

export async function resumeAction(form: FormData): Promise<ActionResult> {
  return act(form, (ctx, actor) => setPaused(ctx, actor, false));
}

export async function saveLimitsAction(form: FormData): Promise<ActionResult> {
  return act(form, saveLimits);
}

export async function saveGatewayAction(form: FormData): Promise<ActionResult> {
  return act(form, saveGatewaySettings);
}

export async function installModelAction(form: FormData): Promise<ActionResult> {
  return act(form, acceptModelInstall);
}

export async function lookForModelAction(form: FormData): Promise<ActionResult> {
  return act(form, lookForModel);
}

export async function addHostAction(form: FormData): Promise<ActionResult> {
  return act(form, addLocalHost);
}

export async function addSshHostAction(form: FormData): Promise<ActionResult> {
  return act(form, addSshHost);
}

export async function changeHostAction(form: FormData): Promise<ActionResult> {
  return act(form, changeHost);
}

export async function resetPracticeAction(form: FormData): Promise<ActionResult> {
  return act(form, resetPracticeHost);
}
