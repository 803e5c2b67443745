import { each, inSlices } from "@/lib/base";
import {
  type LintReport,
  maskSteps,
  type OpenPassage,
  openPassageSteps,
  type RuleSet,
  type WordedRule,
  wordedRulesOf,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { rulesInForce } from "../in-force";
import { type FlaggedExample, flaggedExamples } from "../loading/examples";
import type { RulesInForce, VersionRef } from "../state";
import { getVersion, openVersion } from "../stored";
import { type Counter, findCounter, lint } from "./measure";

interface Reading extends LintReport {
  /** Masked. */
  rules: RuleSet;
  /** Not masked. */
  open: OpenPassage[];
  /** Found in the unmasked text, to get their positions right, and then masked. */
  worded: WordedRule[];
  /** Whose tokens were counted. Missing for an upper bound. */
  model?: string;
}

export interface Inspection extends Reading, Omit<RulesInForce, "rules"> {
  flagged: FlaggedExample[];
  /** The texts of the passages that the pending version leaves unsettled. Not masked. */
  openInPending?: Set<string>;
}

/** A page is rendered again at every event, and the rules seldom change between two. */
const readings = new WeakMap<RuleSet, { model?: string; reading: Promise<Reading> }>();
const stillOpen = new WeakMap<VersionRef, Set<string>>();

/** The rules in force on a host as people may see them, with all that is wrong with them. */
export async function inspectRules(ctx: Context, host: Host): Promise<Inspection> {
  const { rules, ...state } = await rulesInForce(ctx, host);
  const counter = await findCounter(ctx);
  const reading = await readOnce(rules, counter);
  const flagged = await flaggedExamples(ctx, host, rules);
  if (!state.pending || reading.open.length === 0) return { ...state, ...reading, flagged };
  const openInPending = stillOpen.get(state.pending) ?? (await openIn(ctx, state.pending));
  stillOpen.set(state.pending, openInPending);
  return { ...state, ...reading, flagged, openInPending };
}

/** Cached as a promise, so that concurrent requests share one reading of a large file. */
function readOnce(rules: RuleSet, counter: Counter): Promise<Reading> {
  const known = readings.get(rules);
  if (known && known.model === counter.model) return known.reading;
  const reading = read(rules, counter);
  readings.set(rules, { model: counter.model, reading });
  reading.catch(() => readings.delete(rules));
  return reading;
}

async function read(rules: RuleSet, counter: Counter): Promise<Reading> {
  const worded = await inSlices(wordedRulesOf(rules.passages));
  return {
    ...(await lint(rules, counter)),
    model: counter.model,
    rules: await inSlices(maskSteps(rules)),
    open: await inSlices(openPassageSteps(rules.passages)),
    worded: await inSlices(each(worded, (it) => ({ ...it, text: maskText(it.text) }))),
  };
}

async function openIn(ctx: Context, { id }: VersionRef): Promise<Set<string>> {
  const { rules } = await openVersion(ctx.config, await getVersion(ctx.db, id));
  const open = await inSlices(openPassageSteps(rules.passages));
  return new Set(open.map(({ passage }) => passage.text));
}
