// What admins set for the whole installation: limits, models and the pause.
export { acceptModelInstall, lookForModel } from "./install-model";
export { type Limits, readLimits, saveLimits } from "./limits";
export { openModel } from "./open-model";
export { pausedBy, setPaused } from "./pause";
export {
  ANTHROPIC_URL,
  PROVIDERS,
  readTierSettings,
  REVIEW,
  type Reviewer,
  type TierSettings,
  type Triggers,
  VERIFY,
} from "./tiers";
export { readValue, writeValue } from "./values";
