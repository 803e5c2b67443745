import { BelayError } from "@/lib/errors";
import type { ChatMessage, ChatModel } from "@/lib/models/types";
import { type Candidate, type Packing, packSections, rankSections } from "@/lib/rules/pack";
import { formatNumber } from "@/lib/text/format";
import type { Brief, Layout } from "./types";
import { describeTurn, INSTRUCTIONS } from "./wording";

const ANSWER_TOKENS = 256;
const THINKING_TOKENS = 2048;
/** Kept free for the sentence that a second try adds. */
const REPAIR_TOKENS = 64;

export interface Prompt {
  messages: ChatMessage[];
  answerTokens: number;
  layout: Layout;
  /** Whether earlier commands' output had to go to make room. */
  outputLeftOut: boolean;
}

/** A prompt that is known to fit the window with its answer. Throws when there is none. */
export function buildPrompt(model: ChatModel, brief: Brief): Prompt {
  const ranked = rankSections(brief.rules, brief.task, (text) => model.countTokens(text));
  const thinking = model.thinks ? Math.min(THINKING_TOKENS, Math.floor(model.window / 4)) : 0;
  const answerTokens = ANSWER_TOKENS + thinking;
  const room = model.window - answerTokens - REPAIR_TOKENS;

  for (const withOutput of [true, false]) {
    const turn = describeTurn(brief, withOutput);
    const packing = fit(model, ranked, turn, room);
    if (!packing) continue;
    return {
      messages: toMessages(packing.sent, turn),
      answerTokens,
      layout: toLayout(model, packing),
      outputLeftOut: !withOutput,
    };
  }

  const hard = ranked.filter((section) => section.hard);
  const least = model.countPrompt(toMessages(hard, describeTurn(brief, false)));
  const what = hard.length > 0 ? `hard rules (${hard.map(({ id }) => id).join(", ")}), ` : "";
  throw new BelayError(
    "invalid",
    `The ${what}task and answer need ${formatNumber(least + model.window - room)} tokens, and ` +
      `the model's window holds ${formatNumber(model.window)}. Nothing was sent. ` +
      "Raise the context window in Settings, or shorten those sections.",
  );
}

function fit(model: ChatModel, ranked: Candidate[], turn: string, room: number): Packing | null {
  const free = room - model.countPrompt(toMessages([], turn));
  // In coarse steps, so that a growing history seldom changes the rules and spoils the server's cache.
  const coarse = free - (free % Math.ceil(model.window / 8));
  const everything = ranked.reduce((sum, { tokens }) => sum + tokens, 0);
  const hard = ranked.reduce((sum, { tokens, hard }) => sum + (hard ? tokens : 0), 0);

  // Sections are counted apart, so the joined prompt is counted again.
  for (const budget of [everything, coarse, hard]) {
    const packing = budget <= free ? packSections(ranked, budget) : null;
    if (packing && model.countPrompt(toMessages(packing.sent, turn)) <= room) return packing;
  }
  return null;
}

function toMessages(sections: Candidate[], turn: string): ChatMessage[] {
  return [
    { role: "system", content: INSTRUCTIONS + sections.map(({ text }) => text).join("") },
    { role: "user", content: turn },
  ];
}

function toLayout(model: ChatModel, { sent, leftOut }: Packing): Layout {
  const entry = (section: Candidate, offset: number | null): Layout["sections"][number] => {
    const { id, title, startLine, endLine, tokens, hard } = section;
    return { id, title, startLine, endLine, tokens, hard, offset };
  };
  let end = model.countTokens(INSTRUCTIONS);
  const placed = sent.map((section) => {
    end += section.tokens;
    return entry(section, end - section.tokens);
  });
  return {
    window: model.window,
    countsExactly: model.countsExactly,
    sections: [...placed, ...leftOut.map((section) => entry(section, null))],
  };
}
