// Carries each run forward: plan, check, wait, execute.
export { discardHeldFiles } from "./held-files";
export { runJobs } from "./jobs";
export { settleRun } from "./settle";
