"use server";

import { refresh } from "next/cache";
import { act, answer, type Answered } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import { askModel } from "@/lib/agents/drafter";
import {
  acceptVersion,
  type Offer,
  rejectVersion,
  revertTo,
  type Review,
  reviewDraft,
  type Saved,
  saveDraft,
  settlePassage,
} from "@/lib/policy/rulebook";

export async function reviewDraftAction(input: unknown): Promise<Answered<Review>> {
  return answer(input, reviewDraft);
}

export async function askModelAction(input: unknown): Promise<Answered<Offer>> {
  return answer(input, askModel);
}

export async function saveDraftAction(input: unknown): Promise<Answered<Saved>> {
  const saved = await answer(input, saveDraft);
  refresh();
  return saved;
}

export async function settlePassageAction(form: FormData): Promise<ActionResult> {
  return act(form, settlePassage);
}

export async function acceptVersionAction(form: FormData): Promise<ActionResult> {
  return act(form, acceptVersion);
}

export async function rejectVersionAction(form: FormData): Promise<ActionResult> {
  return act(form, rejectVersion);
}

export async function revertAction(form: FormData): Promise<ActionResult> {
  return act(form, revertTo);
}
