// What admins set for the whole installation: limits, models and the pause.
export { mayBreakGlass, saveGlassSetting } from "./glass";
export { acceptModelInstall, lookForModel } from "./install-model";
export { readLimits, saveLimits } from "./limits";
export { openLocalModel, openModel, openTierModel, readKey } from "./open-model";
export { pausedBy, setPaused } from "./pause";
export { REVIEW, VERIFY } from "./tier-numbers";
export {
  ANTHROPIC_URL,
  chosenFor,
  plannerOf,
  readTierSettings,
  storedAs,
  TIER_LABELS,
  type TierName,
} from "./tiers";
export {
  type Limits,
  readValue,
  type TierModel,
  type TierSettings,
  type Triggers,
  type Values,
  writeValue,
} from "./values";
