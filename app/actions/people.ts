"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { changeUser } from "@/lib/operations/access";
import { invite, revokeInvite } from "@/lib/team/auth";

export async function inviteAction(form: FormData): Promise<ActionResult> {
  return act(form, invite);
}

export async function revokeInviteAction(form: FormData): Promise<ActionResult> {
  return act(form, revokeInvite);
}

export async function changeUserAction(form: FormData): Promise<ActionResult> {
  return act(form, changeUser);
}
