// Carries each run forward: plan, check, wait, execute.
export { advanceRun } from "./advance";
export { writeBrief } from "./brief";
export { settleRun } from "./settle";
