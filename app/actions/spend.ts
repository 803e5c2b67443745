"use server";

import { formAction } from "@/app/_lib/act";
import { correctCharge, removePrice, saveBudget, savePrice } from "@/lib/team/spend";

export const saveBudgetAction = formAction(saveBudget);
export const correctChargeAction = formAction(correctCharge);
export const savePriceAction = formAction(savePrice);
export const removePriceAction = formAction(removePrice);
