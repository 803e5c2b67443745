"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { addAlertRule, removeAlertRule, savePrometheus } from "@/lib/operations/incidents";

export async function addAlertRuleAction(form: FormData): Promise<ActionResult> {
  return act(form, addAlertRule);
}

export async function removeAlertRuleAction(form: FormData): Promise<ActionResult> {
  return act(form, removeAlertRule);
}

export async function savePrometheusAction(form: FormData): Promise<ActionResult> {
  return act(form, savePrometheus);
}
