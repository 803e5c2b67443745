"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { correctCharge, removePrice, saveBudget, savePrice } from "@/lib/team/spend";

export async function saveBudgetAction(form: FormData): Promise<ActionResult> {
  return act(form, saveBudget);
}

export async function correctChargeAction(form: FormData): Promise<ActionResult> {
  return act(form, correctCharge);
}

export async function savePriceAction(form: FormData): Promise<ActionResult> {
  return act(form, savePrice);
}

export async function removePriceAction(form: FormData): Promise<ActionResult> {
  return act(form, removePrice);
}
