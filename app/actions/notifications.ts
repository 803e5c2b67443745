"use server";

import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { addChannel, removeChannel, testChannel } from "@/lib/team/notifications";

export async function addChannelAction(form: FormData): Promise<ActionResult> {
  return act(form, addChannel);
}

export async function testChannelAction(form: FormData): Promise<ActionResult> {
  return act(form, testChannel);
}

export async function removeChannelAction(form: FormData): Promise<ActionResult> {
  return act(form, removeChannel);
}
