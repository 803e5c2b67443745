"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { invite, revokeInvite } from "@/lib/auth/links";
import { changeUser } from "@/lib/auth/people";

export async function inviteAction(form: FormData): Promise<ActionResult> {
  return act(form, invite);
}

export async function revokeInviteAction(form: FormData): Promise<ActionResult> {
  return act(form, revokeInvite);
}

export async function changeUserAction(form: FormData): Promise<ActionResult> {
  return act(form, changeUser);
}
