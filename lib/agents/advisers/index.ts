// The prompts that ask a model for a second opinion, and the reading of its answers.
export { oddsOfValue } from "./odds";
export { review } from "./reviewer";
export { atRiskSchema, readTail } from "./tail-reader";
export { answersRightly, PASS_MARK, QUESTIONS, TRIAL_VERSION } from "./trial";
export { type Advice, adviceSchema, type Dossier, type QuotedRule } from "./types";
export { type RulesToCheck, verify } from "./verifier";
