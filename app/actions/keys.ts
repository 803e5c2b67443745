"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { revokeKey } from "@/lib/operations/access";
import { createKey } from "@/lib/team/auth";

export async function createKeyAction(form: FormData): Promise<ActionResult> {
  return act(form, createKey);
}

export async function revokeKeyAction(form: FormData): Promise<ActionResult> {
  return act(form, revokeKey);
}
