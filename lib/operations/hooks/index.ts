// Answers other agents, which ask before they run a command themselves.
export { answerHook } from "./answer";
export { type HookAnswer, hookAnswer, type HookRequest, hookRequest } from "./call";
export { MOST_FILES_SENT, MOST_REASONS_SENT } from "./limits";
