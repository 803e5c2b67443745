// The prompts that ask a model for a second opinion, and the reading of its answers.
export { oddsOfValue } from "./odds";
export { review } from "./reviewer";
export { type AtRisk, readTail } from "./tail-reader";
export { answersRightly, PASS_MARK, QUESTIONS, TRIAL_VERSION } from "./trial";
export type { Advice, Dossier, QuotedRule } from "./types";
export { type RulesToCheck, verify } from "./verifier";
