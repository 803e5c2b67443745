"use server";

import { formAction } from "@/app/_lib/act";
import { addAlertRule, removeAlertRule, savePrometheus } from "@/lib/operations/incidents";

export const addAlertRuleAction = formAction(addAlertRule);
export const removeAlertRuleAction = formAction(removeAlertRule);
export const savePrometheusAction = formAction(savePrometheus);
