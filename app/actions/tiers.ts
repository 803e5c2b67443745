"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { chooseLocalModel, saveReviewer, saveTriggers, tryTier } from "@/lib/agents/tiers";

export async function chooseLocalModelAction(form: FormData): Promise<ActionResult> {
  return act(form, chooseLocalModel);
}

export async function saveReviewerAction(form: FormData): Promise<ActionResult> {
  return act(form, saveReviewer);
}

export async function saveTriggersAction(form: FormData): Promise<ActionResult> {
  return act(form, saveTriggers);
}

export async function tryTierAction(form: FormData): Promise<ActionResult> {
  return act(form, tryTier);
}
