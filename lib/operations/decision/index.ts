// What becomes of a checked command. Runs and hooks both go through `decide`, then `applyDecision`.
export { applyDecision, type Check, fillInRequest } from "./apply";
export { decide, involvesPerson, type Situation, situationOf } from "./decide";
