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
import type { Brief, Voice } from "./types";
import {
  describeData,
  describeHistory,
  describeQuestion,
  describeState,
  INSTRUCTIONS,
  ONE_STEP,
  OUTPUT_CHARACTERS,
} from "./wording";

const THINKING_TOKENS = 2048;
/** Kept free for the sentence that a second try adds. */
const REPAIR_TOKENS = 64;
/** Roughly what a task adds to that start: its repeated rules, the host's facts and the question. */
const TASK_TOKENS = 600;

export interface Prompt {
  messages: ChatMessage[];
  answerTokens: number;
  layout: Layout;
  /** The most characters of each output that it holds. With 0, all of it had to go to make room. */
  outputLimit: number;
}

/** The start that all prompts for these masked rules share, which Ollama can cache in advance. */
export function stablePrefix(
  model: ChatModel,
  rules: RuleSet,
  mutedExamples?: Set<string>,
  voice: Voice = ONE_STEP,
): ChatMessage[] {
  const countTokens = rememberingCounts((text) => model.countTokens(text));
  const core = join(coreOf(rules, countTokens, voice.instructions).whole);
  const budget = model.window - answerTokensOf(model, voice) - REPAIR_TOKENS - TASK_TOKENS;
  if (budget <= countTokens(core)) return [{ role: "system", content: core }];
  const selection: Selection = { via: "lexical", risk: "medium", sectionIds: [] };
  const request = { rules, selection, budget, countTokens, mutedExamples, model: model.name };
  const { shared } = packRules({ ...request, preamble: voice.instructions });
  return [{ role: "system", content: shared.startsWith(core) ? shared : core }];
}

/** A prompt that is known to fit the window with its answer. Throws when there is none. */
export function buildPrompt(model: ChatModel, brief: Brief): Prompt {
  const {
    rules,
    mutedExamples,
    selection = selectRules(rules, brief.task),
    voice = ONE_STEP,
  } = brief;
  const countTokens = rememberingCounts((text) => model.countTokens(text));
  const answerTokens = answerTokensOf(model, voice);
  const room = model.window - answerTokens - REPAIR_TOKENS;
  const core = coreOf(rules, countTokens, voice.instructions);
  const bare = { text: join(core.bare), closing: "" };
  const least = countTokens(bare.text);
  const request = { rules, selection, countTokens, mutedExamples, model: model.name };
  const pack = (budget: number): Packing =>
    packRules({ ...request, preamble: voice.instructions, budget: Math.max(budget, least) });

  const mayEndWith = (text: string): boolean =>
    !!voice.endsWithQuestion || countTokens(text) <= core.zones.tailTokens;

  let over = 0;
  for (const outputLimit of [...generousLimits(brief, room, countTokens), OUTPUT_CHARACTERS, 0]) {
    const state = describeState(brief, outputLimit);
    const write = (packing: typeof bare): ChatMessage[] =>
      toMessages(packing, state, voice.question(brief), mayEndWith);
    over = model.countPrompt(write(bare)) - room;
    if (over > 0) continue;

    // The rules are counted apart from the rest, so the joined prompt is counted again.
    for (const packing of packingsWithin(least - over, model.window, pack)) {
      const messages = write(packing);
      if (model.countPrompt(messages) > room) continue;
      const layout = toLayout(model, packing, selection);
      return { messages, answerTokens, layout, outputLimit };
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

/** The limits above the usual excerpt that leave the rules all that they need, or else half of the room. */
function generousLimits(
  brief: Brief,
  room: number,
  countTokens: (text: string) => number,
): number[] {
  const { rules, voice = ONE_STEP } = brief;
  if (voice.outputLimits.length === 0) return [];
  const ofRules = rules.documents.reduce((sum, { text }) => sum + countTokens(text), TASK_TOKENS);
  const spare = Math.max(room / 2, room - ofRules);
  const first = voice.outputLimits.findIndex(
    (it) => countTokens(describeState(brief, it)) <= spare,
  );
  return first === -1 ? [] : voice.outputLimits.slice(first);
}

/** What an agent without Belay sends: the files as they are. It may not fit the window. */
export function wholeFilePrompt(model: ChatModel, brief: Brief): Prompt {
  const files = brief.rules.documents.map(({ text }) => text).join("\n");
  return {
    messages: systemAndUser(
      INSTRUCTIONS + files,
      `${describeState(brief)}\n\n${describeQuestion(brief)}`,
    ),
    answerTokens: answerTokensOf(model),
    layout: { window: model.window, countsExactly: model.countsExactly, sections: [] },
    outputLimit: OUTPUT_CHARACTERS,
  };
}

/** How a prompt's tokens divide. Whatever is not task, data or history counts as rules. */
export function measureFill(model: ChatModel, brief: Brief, prompt: Prompt): Fill {
  const { messages, outputLimit } = prompt;
  const { question } = brief.voice ?? ONE_STEP;
  const task = model.countTokens([...brief.hostFacts, question(brief)].join("\n"));
  const data = model.countTokens(describeData(brief, outputLimit));
  const history = model.countTokens(describeHistory(brief, outputLimit));
  const rules = Math.max(0, model.countPrompt(messages) - task - data - history);
  return { window: model.window, rules, task, data, history };
}

export function answerTokensOf(
  { thinks, window }: ChatModel,
  { answerTokens }: Voice = ONE_STEP,
): number {
  return answerTokens + (thinks ? Math.min(THINKING_TOKENS, Math.floor(window / 4)) : 0);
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
  mayEndWith: (text: string) => boolean,
): ChatMessage[] {
  const endsWithQuestion = closing === "" || mayEndWith(closing + question);
  const ending = endsWithQuestion ? closing + question : `${question}\n\n${closing.trimEnd()}`;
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
