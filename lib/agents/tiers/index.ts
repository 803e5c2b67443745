// Decides when Verify and Review are asked about a request, and records their opinions.
export { opinionJobs } from "./advisers";
export { askTiersAgain, callTiers, changeKindsOf, type Stakes } from "./escalate";
export { followPlanner } from "./follow-planner";
export { KEPT_MS, listRecentSamples, SAMPLE_MS, sampleLoad } from "./load";
export { openReviewer } from "./open-tier";
export {
  describeObjections,
  readOpinions,
  type StoredOpinion,
  tiersThat,
  toStoredOpinion,
} from "./opinions";
export { saveTierModel, saveTriggers } from "./save-settings";
export { tryTier } from "./try-tier";
export { type TiersView, type TierView, viewTiers } from "./view-settings";
