// Answers other agents, which ask before they run a command themselves.
export { answerHook, describePause } from "./answer";
export {
  type CallRecord,
  type FromCluster,
  type HookAnswer,
  hookAnswer,
  type HookRecord,
  type HookRequest,
  hookRequest,
  type SyncAnswer,
  syncAnswer,
  type SyncRequest,
  syncRequest,
} from "./call";
export { MOST_FILES_SENT, MOST_OUTPUT_SENT, MOST_REASONS_SENT, MOST_RECORDS_SENT } from "./limits";
export { storeCall } from "./store-call";
export { readTeamRules, syncHook } from "./sync";
