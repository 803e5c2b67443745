// Turns a task and its history into the next commands.
export { answerSchema, readAnswer } from "./answer";
export { choosePlanner, oneStepPlanner } from "./choose";
export { readFullTask } from "./full-task";
export { separateGoals, separatePaste } from "./goals";
export { CLEANING, NEGATION, QUESTION, SPACE } from "./intent";
export { readPlannerScore, testPlanner } from "./investigator/score";
export { type Layout, layoutSchema } from "./layout";
export { pathsIn, whereAsked } from "./named-paths";
export { isUnusableAnswer, plan } from "./plan";
export type { Journal, Next, Planner } from "./planner";
export { answerTokensOf, buildPrompt, type Prompt, stablePrefix, wholeFilePrompt } from "./prompt";
export { findRepeat } from "./repeats";
export type { Batch, Brief, Choices, Data, PastStep, Turn } from "./types";
export { startWarming } from "./warm";
export { describeQuestion, describeState, INSTRUCTIONS, OUTPUT_CHARACTERS } from "./wording";
