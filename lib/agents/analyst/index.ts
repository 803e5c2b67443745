// Asks a model what an incident's evidence shows.
export { analyse, type Analysed, ANALYST } from "./analyse";
export {
  type CollaborationTask,
  type Evidence,
  type FindingArtifact,
  resultOfAnalysis,
  taskOfAnalysis,
  type TaskResult,
} from "./types";
export { asPercent, describeFinding } from "./wording";
