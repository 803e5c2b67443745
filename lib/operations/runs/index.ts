// Runs and their steps: how they are stored, started, moved on and ended.
export { endAbandonedRuns, whyAbandoned } from "./abandoned";
export { type AgentCall, foldReads, readAgentCalls } from "./agent-calls";
export { readSessions, type SessionRow } from "./agent-sessions";
export { callKeyOf, waivedKeyOf } from "./call-key";
export { cancel, cancelRun, cancelRunning, endAsCancelled, watchingCancel } from "./cancel";
export { findBlocker, isFailure, listGroup, type Member } from "./group";
export { findRunInFront } from "./host-queue";
export {
  type ListedRun,
  listRuns,
  NOT_RECORDED,
  type RunFilter,
  runFilter,
  type RunRow,
} from "./list";
export {
  type LoadedApproval,
  type LoadedRun,
  type LoadedStep,
  loadRun,
  NO_REQUESTER,
  requesterOf,
  resultOfStep,
} from "./load";
export { describeAfterchecks, describeEnding, describeFailure, haltsRun } from "./outcome";
export { toPlaces, withPlace } from "./places";
export { proposeStep } from "./propose";
export { recordChange } from "./record-change";
export { type Reported, reportedOf } from "./reported";
export { originOf, requireRoom } from "./room";
export { toSearchText } from "./search-text";
export {
  commandInput,
  createRun,
  EXPOSED_SECRET,
  goalInput,
  startRun,
  submitRun,
  taskInput,
} from "./start";
export { startGroupRun } from "./start-group";
export { endRun, movedOn, moveStep, updateOpenRun, withdrawSteps } from "./transitions";
export { reasonInput, waiveRule } from "./waive";
export { mayWaive, nameLine, waivableRule } from "./waivers";
export { followUp } from "./follow-up";
