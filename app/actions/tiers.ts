"use server";

import { formAction } from "@/app/_lib/act";
import { saveTierModel, saveTriggers, tryTier } from "@/lib/agents/tiers";

export const saveTierModelAction = formAction(saveTierModel);
export const saveTriggersAction = formAction(saveTriggers);
export const tryTierAction = formAction(tryTier);
