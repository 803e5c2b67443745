"use server";

import { formAction } from "@/app/_lib/act";
import { saveGatewaySettings } from "@/lib/insight/gateway";
import { resetPracticeHost, saveAgentRules } from "@/lib/policy/hosts";
import {
  acceptModelInstall,
  lookForModel,
  saveGlassSetting,
  saveLimits,
  setPaused,
} from "@/lib/team/settings";

export const pauseAction = formAction((ctx, actor) => setPaused(ctx, actor, true));
export const resumeAction = formAction((ctx, actor) => setPaused(ctx, actor, false));
export const saveLimitsAction = formAction(saveLimits);
export const saveGatewayAction = formAction(saveGatewaySettings);
export const saveAgentRulesAction = formAction(saveAgentRules);
export const saveGlassAction = formAction(saveGlassSetting);
export const installModelAction = formAction(acceptModelInstall);
export const lookForModelAction = formAction(lookForModel);
export const resetPracticeAction = formAction(resetPracticeHost);
