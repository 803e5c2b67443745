"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { approve, reject } from "@/lib/approvals/decide";

export async function approveAction(form: FormData): Promise<ActionResult> {
  return act(form, approve);
}

export async function rejectAction(form: FormData): Promise<ActionResult> {
  return act(form, reject);
}
