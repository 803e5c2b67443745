// Puts a command to the guard on a host, and gives the form in which the answer is stored.
export { assess, originalCommand } from "./assess";
export { createCheckApart } from "./check-apart";
export { checkOnHost, MAX_COMMAND_CHARACTERS, previewCommand } from "./check-only";
export { constraintsOn } from "./host-constraints";
export { type Replay, replayPast } from "./replay";
export {
  type ClusterPreview,
  maskAssessment,
  quoteRules,
  type StoredAssessment,
  toStored,
  type UndoOffer,
} from "./stored";
