import { BelayError, formatNumber, rememberingCounts } from "@/lib/base";
import {
  coreOf,
  join,
  listCritical,
  type Packing,
  packRules,
  type RuleSet,
  type Selection,
  selectRules,
} from "@/lib/engine/rules";
import type { Fill } from "@/lib/platform/db";
import { type ChatMessage, type ChatModel, systemAndUser } from "@/lib/platform/models";
import type { Layout } from "./layout";
import type { Brief } from "./types";
import {
  describeData,
  describeHistory,
  describeQuestion,
  describeState,
  INSTRUCTIONS,
} from "./wording";

const ANSWER_TOKENS = 256;
const THINKING_TOKENS = 2048;
/** Kept free for the sentence that a second try adds. */
const REPAIR_TOKENS = 64;
/** Roughly what a task adds to that start: its repeated rules, the host's facts and the question. */
const TASK_TOKENS = 600;

export interface Prompt {
  messages: ChatMessage[];
  answerTokens: number;
  layout: Layout;
  /** Whether earlier commands' output had to go to make room. */
  outputLeftOut: boolean;
}

/** The start that all prompts for these masked rules share, which Ollama can cache in advance. */
export function stablePrefix(
  model: ChatModel,
  rules: RuleSet,
  mutedExamples?: Set<string>,
): ChatMessage[] {
  const countTokens = rememberingCounts((text) => model.countTokens(text));
  const core = join(coreOf(rules, countTokens, INSTRUCTIONS).whole);
  const budget = model.window - answerTokensOf(model) - REPAIR_TOKENS - TASK_TOKENS;
  if (budget <= countTokens(core)) return [{ role: "system", content: core }];
  const selection: Selection = { via: "lexical", risk: "medium", sectionIds: [] };
  const request = { rules, selection, budget, countTokens, mutedExamples, model: model.name };
  const { shared } = packRules({ ...request, preamble: INSTRUCTIONS });
  return [{ role: "system", content: shared.startsWith(core) ? shared : core }];
}

/** A prompt that is known to fit the window with its answer. Throws when there is none. */
export function buildPrompt(model: ChatModel, brief: Brief): Prompt {
  const { rules, mutedExamples, selection = selectRules(rules, brief.task) } = brief;
  const countTokens = rememberingCounts((text) => model.countTokens(text));
  const answerTokens = answerTokensOf(model);
  const room = model.window - answerTokens - REPAIR_TOKENS;
  const core = coreOf(rules, countTokens, INSTRUCTIONS);
  const bare = { text: join(core.bare), closing: "" };
  const least = countTokens(bare.text);
  const request = { rules, selection, countTokens, mutedExamples, model: model.name };
  const pack = (budget: number): Packing =>
    packRules({ ...request, preamble: INSTRUCTIONS, budget: Math.max(budget, least) });

  const fitsTail = (text: string): boolean => countTokens(text) <= core.zones.tailTokens;

  let over = 0;
  for (const withOutput of [true, false]) {
    const state = describeState(brief, withOutput);
    const write = (packing: typeof bare): ChatMessage[] =>
      toMessages(packing, state, describeQuestion(brief), fitsTail);
    over = model.countPrompt(write(bare)) - room;
    if (over > 0) continue;

    // The rules are counted apart from the rest, so the joined prompt is counted again.
    for (const packing of packingsWithin(least - over, model.window, pack)) {
      const messages = write(packing);
      if (model.countPrompt(messages) > room) continue;
      const layout = toLayout(model, packing, selection);
      return { messages, answerTokens, layout, outputLeftOut: !withOutput };
    }
  }

  const what = core.critical.length > 0 ? `critical rules${listCritical(core)}, ` : "";
  throw new BelayError(
    "invalid",
    `The ${what}task and answer need ${formatNumber(model.window + over)} tokens, and ` +
      `the model's window holds ${formatNumber(model.window)}. Nothing was sent. ` +
      "Raise the context window in Settings, or shorten those sections.",
  );
}

/** What an agent without Belay sends: the files as they are. It may not fit the window. */
export function wholeFilePrompt(model: ChatModel, brief: Brief): Prompt {
  const files = brief.rules.documents.map(({ text }) => text).join("\n");
  return {
    messages: systemAndUser(
      INSTRUCTIONS + files,
      `${describeState(brief, true)}\n\n${describeQuestion(brief)}`,
    ),
    answerTokens: answerTokensOf(model),
    layout: { window: model.window, countsExactly: model.countsExactly, sections: [] },
    outputLeftOut: false,
  };
}

/** How a prompt's tokens divide. Whatever is not task, data or history counts as rules. */
export function measureFill(model: ChatModel, brief: Brief, prompt: Prompt): Fill {
  const { messages, outputLeftOut } = prompt;
  const task = model.countTokens([...brief.hostFacts, describeQuestion(brief)].join("\n"));
  const data = model.countTokens(describeData(brief, !outputLeftOut));
  const history = model.countTokens(describeHistory(brief, !outputLeftOut));
  const rules = Math.max(0, model.countPrompt(messages) - task - data - history);
  return { window: model.window, rules, task, data, history };
}

export function answerTokensOf({ thinks, window }: ChatModel): number {
  return ANSWER_TOKENS + (thinks ? Math.min(THINKING_TOKENS, Math.floor(window / 4)) : 0);
}

/**
 * Largest first. Once something has to go, the budget falls in coarse steps, so that a growing
 * history seldom changes the rules and spoils the server's cache.
 */
function* packingsWithin(
  budget: number,
  window: number,
  pack: (budget: number) => Packing,
): Generator<Packing> {
  const first = pack(budget);
  if (!first.sections.some(({ why }) => why === "did_not_fit")) yield first;
  const step = Math.ceil(window / 16);
  for (let coarse = budget - (budget % step); coarse >= 0; coarse -= step) {
    const packing = pack(coarse);
    // If the coarser budget loses a section that the task needs, try the exact budget first.
    if (first.holdsNeeded && !packing.holdsNeeded) yield first;
    yield packing;
  }
}

/** `closing` repeats the critical rules. It goes near the end, where a model heeds it best. */
function toMessages(
  { text, closing }: Pick<Packing, "text" | "closing">,
  state: string,
  question: string,
  fitsTail: (text: string) => boolean,
): ChatMessage[] {
  const isNearEnd = closing === "" || fitsTail(closing + question);
  const ending = isNearEnd ? closing + question : `${question}\n\n${closing.trimEnd()}`;
  return systemAndUser(text.slice(0, text.length - closing.length), `${state}\n\n${ending}`);
}

function toLayout(model: ChatModel, packing: Packing, selection: Selection): Layout {
  const { taskType, via, risk } = selection;
  return {
    window: model.window,
    countsExactly: model.countsExactly,
    task: { type: taskType, via, risk },
    repeats: packing.repeats,
    sections: packing.sections.map(({ id, tag, critical, ...rest }) => {
      return { id: tag, sectionId: id, hard: critical, ...rest };
    }),
  };
}
