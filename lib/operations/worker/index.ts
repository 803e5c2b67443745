// Carries each run forward: plan, check, wait, execute.
export { advanceRun } from "./advance";
export { settleRun } from "./settle";
