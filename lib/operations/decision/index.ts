// What becomes of a checked command. Runs and hooks both go through `decide`, then `applyDecision`.
export { applyDecision, type Check } from "./apply";
export { decide, involvesPerson, situationOf } from "./decide";
