"use server";

import { formAction } from "@/app/_lib/act";
import { chooseLocalModel, saveReviewer, saveTriggers, tryTier } from "@/lib/agents/tiers";

export const chooseLocalModelAction = formAction(chooseLocalModel);
export const saveReviewerAction = formAction(saveReviewer);
export const saveTriggersAction = formAction(saveTriggers);
export const tryTierAction = formAction(tryTier);
