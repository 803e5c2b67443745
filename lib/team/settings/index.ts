// What admins set for the whole installation: limits, models and the pause.
export { mayBreakGlass, saveGlassSetting } from "./glass";
export { acceptModelInstall, lookForModel } from "./install-model";
export { readLimits, saveLimits } from "./limits";
export { openModel } from "./open-model";
export { pausedBy, setPaused } from "./pause";
export { ANTHROPIC_URL, readTierSettings, REVIEW, VERIFY } from "./tiers";
export {
  type Limits,
  readValue,
  type Reviewer,
  type TierSettings,
  type Triggers,
  type Values,
  writeValue,
} from "./values";
