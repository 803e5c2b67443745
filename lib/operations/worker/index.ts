// Carries each run forward: plan, check, wait, execute.
export { runJobs } from "./jobs";
export { settleRun } from "./settle";
