// Puts a command to the guard on a host, and gives the form in which the answer is stored.
export { assess, isInIncident, originalCommand, settingOn } from "./assess";
export { createCheckApart } from "./check-apart";
export { checkOnHost, MAX_COMMAND_CHARACTERS, previewCommand } from "./check-only";
export { describeFence, wallsFor } from "./fence";
export { constraintsOn } from "./host-constraints";
export { maskAssessment, type Quoted, quoteRules, toStored } from "./mask";
export { assessRehearsing, type Stage, withStage } from "./rehearsals";
export { type Replay, replayDraft, replayPast } from "./replay";
export {
  type FenceNote,
  type LaterStep,
  quotedReason,
  readAssessment,
  type StoredAssessment,
  storedAssessment,
  type UndoOffer,
} from "./stored";
export { asWholePlan } from "./whole-plan";
