import { BelayError, type CountTokens, formatNumber, rememberingCounts } from "@/lib/base";
import { readSettings } from "../settings/read";
import { weightsFor } from "../settings/weights";
import type { RuleSet } from "../types";
import { type Core, coreOf, join, type Part, repeatOf } from "./core";
import { draftOf } from "./draft";
import { fill, type Filled } from "./fill";
import { type PackedSection, recordSections } from "./record";
import { inTiers, type Selection } from "./select";
import { GAP } from "./wording";

interface PackRequest {
  rules: RuleSet;
  selection: Selection;
  /** The most tokens that the text may take. */
  budget: number;
  countTokens: CountTokens;
  /** The name that overrides in attention_weights.yaml are looked up by. */
  model?: string;
  /** The `exampleKey` of each example that is not to be sent. */
  mutedExamples?: Set<string>;
  /** The caller's own opening words, which become part of the core. */
  preamble?: string;
  /** The most that one repeat may take. Raise it where `countTokens` overstates. */
  repeatTokens?: number;
}

export interface Packing {
  text: string;
  tokens: number;
  /** How the text starts. It is the same for every task, unless the budget made it shrink. */
  core: string;
  /** The start that other tasks share: the core, and the sections too where all of them fit. */
  shared: string;
  /** How the text ends: the last repeat of the critical rules, if there is one. */
  closing: string;
  /** How many times critical rules appear. */
  repeats: number;
  /** Whether the sections that the task needs most are all there in full. */
  holdsNeeded: boolean;
  /** All of them: those that are sent in their order, and then the others. */
  sections: PackedSection[];
}

/** The fixed parts of a prompt. */
interface Frame {
  isBare: boolean;
  repeats: number;
}

const FIDELITY = { high: "full", medium: "medium", low: "low" } as const;
/** Each new try allows for what the last was over by, and the last holds only the frame. */
const TRIES = 8;
const RECAP_LEAD_IN = `Again, for this task:${GAP}`;

/**
 * A text within the budget that holds every critical rule, and as much else as fits, giving room
 * to the most needed first. Throws when there is none.
 */
export function packRules(request: PackRequest): Packing {
  const { rules, selection, budget } = request;
  const countTokens = rememberingCounts(request.countTokens);
  const weights = weightsFor(readSettings(rules).weights, selection, request.model);
  const core = coreOf(rules, countTokens, request.preamble);
  const repeat = repeatOf(core, selection.sectionIds, countTokens, request.repeatTokens);
  const tiers = inTiers(rules, selection);
  const needed = new Set(tiers[0]);
  const fidelity = FIDELITY[selection.risk];

  for (const frame of framesFor(repeat ? weights.repeats : 1)) {
    const start = frame.isBare ? core.bare : core.whole;
    const layOut = (body: Filled[]): Part[] => [...start, ...spread(body, repeat, frame.repeats)];
    let room = budget - countTokens(join(layOut([])));
    if (room < 0) continue;

    const quotes = frame.isBare ? core.critical : [...core.critical, ...core.extras];
    const sent = new Set(quotes.map(({ passage }) => passage));
    const drafts = tiers.map((tier) =>
      tier.map((section) => draftOf(rules, section, sent, request.mutedExamples)),
    );
    let body: Filled[] = [];
    for (let tries = TRIES, over = 1; over > 0;) {
      body = fill(drafts, room, fidelity, weights, countTokens);
      // Parts that were counted apart can take more when they are joined.
      over = countTokens(join(layOut(body))) - budget;
      room = --tries > 1 ? body.reduce((sum, { tokens }) => sum + tokens, 0) - over : 0;
    }
    const holdsNeeded = !body.some(
      ({ section, why }) => why === "did_not_fit" && needed.has(section),
    );
    // A copy in the middle is worth less than a section that the task needs.
    if (frame.repeats > 2 && !holdsNeeded) continue;

    const closing = frame.repeats > 1 ? repeat : "";
    let [shared, parts] = [start, layOut(body)];
    if (isWorthCaching(body, core)) {
      // A server caches a prompt up to its first change, so all that depends on the task goes last.
      const anyRepeat = repeatOf(core, [], countTokens, request.repeatTokens);
      const bulk = spread(inFileOrder(body, rules), anyRepeat, frame.repeats);
      const opening = [...start, ...(frame.repeats > 1 ? bulk.slice(0, -1) : bulk)];
      const own = drafts.slice(0, 1);
      const recap = join(fill(own, core.zones.tailTokens, fidelity, weights, countTokens));
      const whole = [...opening, { text: recap && RECAP_LEAD_IN + recap }, { text: closing }];
      if (countTokens(join(whole)) <= budget) [shared, parts] = [opening, whole];
    }
    const text = join(parts);
    return {
      text,
      tokens: countTokens(text),
      core: join(start),
      shared: join(shared),
      closing,
      repeats: core.critical.length > 0 ? frame.repeats : 0,
      holdsNeeded,
      sections: recordSections({ core, body, parts, countTokens }),
    };
  }
  throw new BelayError(
    "invalid",
    `The critical rules${listCritical(core)} need ${formatNumber(countTokens(join(core.bare)))} ` +
      `tokens, and the budget is ${formatNumber(budget)}. Raise the budget, or shorten them.`,
  );
}

/** The tags of the sections that hold critical rules, in brackets, for a message. */
export function listCritical({ critical }: Core): string {
  const tags = [...new Set(critical.map(({ section }) => section.tag))];
  const shown = tags.length > 12 ? [...tags.slice(0, 12), "…"] : tags;
  return tags.length > 0 ? ` (${shown.join(", ")})` : "";
}

/** In the order in which things give way: the middle repeats, the core's extras, the last repeat. */
function framesFor(most: number): Frame[] {
  const ends = Math.min(most, 2);
  const whole = Array.from({ length: most - ends + 1 }, (_, less) => most - less);
  return [
    ...whole.map((repeats) => ({ isBare: false, repeats })),
    ...[...new Set([ends, 1])].map((repeats) => ({ isBare: true, repeats })),
  ];
}

/** Whether every section is there, and they are too long to be read quickly for each task. */
function isWorthCaching(body: Filled[], { zones }: Core): boolean {
  const size = body.reduce((sum, { tokens }) => sum + tokens, 0);
  const isWhole = body.every(({ why }) => why !== "did_not_fit");
  return isWhole && size > zones.headTokens + zones.tailTokens;
}

function inFileOrder(body: Filled[], { sections }: RuleSet): Filled[] {
  const bySection = new Map(body.map((it) => [it.section, it]));
  return sections.flatMap((section) => bySection.get(section) ?? []);
}

/** The sections in their order, with the repeats spaced evenly among them and one at the end. */
function spread(body: Filled[], repeat: string, repeats: number): Part[] {
  const sent = body.filter(({ text }) => text !== "");
  if (repeats === 1) return sent;
  const cut = (stretch: number): number => Math.ceil((sent.length * stretch) / (repeats - 1));
  return Array.from({ length: repeats - 1 }, (_, stretch) => [
    ...sent.slice(cut(stretch), cut(stretch + 1)),
    { text: repeat },
  ]).flat();
}
