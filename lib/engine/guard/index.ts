// Holds effects against constraints, and gives the verdict: allow, ask or deny.
export { findBreaches, takeBaseline } from "./aftercheck";
export { checkFileTool, checkMcpCall, type FileUse } from "./agent-tools";
export {
  type AffectedFile,
  affectedFileSchema,
  type Aftercheck,
  aftercheckSchema,
  type Assessment,
  assessmentSchema,
  reasonSchema,
  type Verdict,
} from "./assessment";
export { reveal } from "./characters";
export { checkCommand, type CheckRequest } from "./check";
export {
  asKubectl,
  checkClusterRequest,
  type ClusterRequest,
  targetsOfObject,
} from "./cluster-request";
export { type Citation, firstAndMore, relativeTo } from "./concern";
export { explain, reasonsToShow, withoutFiller } from "./explain";
export { fitToFence } from "./fence/fit";
export { findHidden, planWalls, rulesWithoutWalls, type Wall } from "./fence/walls";
export { forUnchecked, maskForPeople } from "./for-people";
export type { ChangedRows, Foreseen } from "./foreseen";
export { hangsOnPreview } from "./foresight";
export { claimsMeeting, governing, type GoverningRule } from "./governing";
export { imagine } from "./imagine";
export { NO_INPUTS } from "./judge";
export { exampleJudge } from "./judge-example";
export { actsOn } from "./named-rules";
export { VERBS } from "./path-rules";
export { HIGH_RISK, type Policy } from "./policy";
export { strongestProof } from "./proof";
export { checkRehearsing, type Observation } from "./rehearsed";
export { withoutRepeats, withoutRule } from "./same-rules";
export { CANNOT_TELL } from "./summary";
export { digestSurroundings } from "./surroundings";
export { watchCommand } from "./watch";
export type { Workspace } from "./workspace";
