// Turns a task and its history into the next command.
export { type ActionRequest, mustAct, mustChoose, offerActions } from "./actions";
export { answerSchema, readAnswer } from "./answer";
export { measureFill } from "./fill";
export { separateGoals, separatePaste } from "./goals";
export { CLEANING, NEGATION, QUESTION, SPACE } from "./intent";
export { type Layout, layoutSchema } from "./layout";
export { findRefusal, pathsIn, whereAsked } from "./named-paths";
export { plan } from "./plan";
export { answerTokensOf, buildPrompt, type Prompt, stablePrefix, wholeFilePrompt } from "./prompt";
export { readOutput } from "./read-output";
export { isRepeat } from "./repeats";
export type { Brief, Choices, Data, PastStep, Plan } from "./types";
export { startWarming } from "./warm";
export { describeQuestion, describeState, INSTRUCTIONS } from "./wording";
