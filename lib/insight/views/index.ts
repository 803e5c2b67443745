// What the pages and the API show of runs and requests. It only reads.
export { countRunsByDay, type DayOfRuns } from "./activity";
export { AGENT_DAYS, type AgentRow, type AgentsView, viewAgents } from "./agents";
export { type Allowance, offerAllowance } from "./allowance";
export { FIRST_STEPS, type FirstStep, type Progress, readProgress } from "./first-steps";
export { type GrantView, listGrants } from "./grants";
export { type HostFilter, hostFilter, type HostRow, viewHosts } from "./hosts";
export { type Overview, STOPPED_HOURS, viewOverview } from "./overview";
export { type Breach, findPressing, type Pressing } from "./pressing";
export { listRecent, listWaiting, type PastApproval, readWaiting } from "./queue";
export {
  readFields,
  readLiveOutput,
  type RunView,
  type StepInRun,
  type StepView,
  viewRun,
  viewStep,
} from "./run";
export { type CallContext, type SessionCall, viewSession } from "./session";
export type { Span, Tone } from "./spans";
