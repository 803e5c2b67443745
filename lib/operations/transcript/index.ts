// What a run's planner has seen, and the signs that it has been led astray.
export { findCheck } from "./confirm";
export { describeDenial, describeResult } from "./fates";
export { type Health, type HealthTurn, judgeHealth } from "./health";
export { describeRepeat, examineHistory, findCrowding } from "./history-signals";
export { readTranscript, type Transcript } from "./read";
export {
  recordSignals,
  recover,
  refreshContext,
  requireSameContext,
  SIGNALS_TO_RECOVER,
} from "./recover";
export { weighCommand } from "./weigh";
