// Holds effects against constraints, and gives the verdict: allow, ask or deny.
export { type Aftercheck, findBreaches, takeBaseline } from "./aftercheck";
export { NO_INPUTS } from "./assess";
export { reveal } from "./characters";
export { checkCommand } from "./check";
export { firstAndMore, relativeTo } from "./concern";
export { explain } from "./explain";
export { claimsMeeting, governing, type GoverningRule } from "./governing";
export { imagine } from "./imagine";
export { exampleJudge } from "./judge-example";
export { actsOn } from "./named-rules";
export { withoutRepeats, withoutRule } from "./same-rules";
export type { CheckRequest } from "./scene";
export { digestSurroundings } from "./surroundings";
export {
  type AffectedFile,
  type Assessment,
  HIGH_RISK,
  type Policy,
  type Reason,
  type Verdict,
} from "./types";
