"use server";

import { refresh } from "next/cache";
import { dataAction, formAction } from "@/app/_lib/act";
import { askModel } from "@/lib/agents/drafter";
import { replayDraft } from "@/lib/policy/assessment";
import {
  acceptVersion,
  rejectVersion,
  revertTo,
  reviewDraft,
  saveDraft,
  settlePassage,
} from "@/lib/policy/rulebook";

export const reviewDraftAction = dataAction(reviewDraft);
export const replayDraftAction = dataAction(replayDraft);
export const askModelAction = dataAction(askModel);
export const saveDraftAction = dataAction((...call) => saveDraft(...call).finally(refresh));
export const settlePassageAction = formAction(settlePassage);
export const acceptVersionAction = formAction(acceptVersion);
export const rejectVersionAction = formAction(rejectVersion);
export const revertAction = formAction(revertTo);
