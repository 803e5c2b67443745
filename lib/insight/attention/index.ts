// Measures which rules a model recalls and obeys.
export type { PlanGrade } from "./comparison/experiment";
export { promptBy, STRATEGIES, type Strategy } from "./comparison/strategies";
export { type ArmSummary, summarise, type Summary } from "./comparison/summary";
export { findOutweighing } from "./influence/experiment";
export { cancelMeasurement, estimateMeasurement, startMeasurement } from "./jobs/control";
export { type ArmDesign, type Design, MOST_TASKS, windowInput } from "./jobs/design";
export { scheduleMaps } from "./jobs/schedule";
export { measurementJobs } from "./jobs/worker";
export { linesCut, OLLAMA_DEFAULT_WINDOW } from "./method/cut";
export { methodOf, pacingCall, timedChat } from "./method/pace";
export { SAMPLES } from "./method/question";
export { rateOf } from "./method/statistics";
export type { Call, Method, Reply } from "./method/types";
export { addProbe, removeProbe } from "./own-probes";
export { adoptZones } from "./position/adopt";
export { deriveZones, LEAST_TOKENS, toAdopt, zoneOf } from "./position/zones";
export type {
  Attempt,
  Cell,
  ComparisonResult,
  Condensing,
  Estimate,
  Exception,
  Influence,
  MappedRule,
  PositionMap,
  Regression,
  RuleMap,
  Study,
  TailReview,
  Weighed,
} from "./results";
export { resultOf } from "./results";
export { mapExperiment } from "./rule-map/experiment";
export {
  comprehensionOf,
  type Grade,
  gradeOf,
  isAtChance,
  LAYERS,
  type NextStep,
  nextStepFor,
  scoreOf,
} from "./rule-map/grade";
export { type Column, columnsOf, type Mark, MOST_COLUMNS, tallyOf } from "./rule-map/strip";
export {
  type AttentionSettings,
  readAttentionSettings,
  saveAttentionSettings,
  thresholdInput,
} from "./settings";
export { openRules } from "./stored-rules";
export { LENGTHS, RULES_A_PLACE } from "./study/planted";
export {
  describeAttention,
  type Kept,
  PLACE_NAMES,
  summariseKept,
  summariseRecall,
} from "./study/summary";
export { type FormChoices, listChoices } from "./views/choices";
export { type MeasurementView, viewMeasurement } from "./views/measurements";
export { listModelRows, type ModelRow } from "./views/model-table";
export { listPeers, type Peer } from "./views/peers";
export {
  type CutCount,
  type Fragment,
  type LoggedRun,
  RUNS_A_PAGE,
  type TruncationLog,
  viewTruncationLog,
} from "./views/truncation-log";
export { listWeakRules, type WeakRule } from "./views/weak-rules";
