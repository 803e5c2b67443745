import { inSlices, messageOf } from "@/lib/base";
import { maskRules, maskSteps, type RuleSet, selectRules } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { unlessAborted } from "@/lib/platform/models";
import type { VersionedRules } from "../state";
import type { Choice } from "./state";
import { cosine, openEmbedder, vectorOf } from "./vectors";

const EMBEDDING_SECONDS = 3;

export interface TaskRules extends Choice {
  /** Masked. */
  rules: RuleSet;
  wasCached: boolean;
}

/** Chooses the sections that a task needs. An embedding model can help, and never holds it up for long. */
export async function chooseRules(
  ctx: Context,
  inForce: VersionedRules,
  task: string,
): Promise<TaskRules> {
  const rules = await maskAhead(ctx, inForce);
  const key = `${inForce.version}\n${task}`;
  const cached = ctx.loading.choices.get(key);
  if (cached) return { ...cached, rules, wasCached: true };

  const choice = await choose(ctx, rules, task);
  // A choice made without the embedder is not cached, so that the next step tries it again.
  if (choice.problem === undefined) ctx.loading.choices.set(key, choice);
  return { ...choice, rules, wasCached: false };
}

export function maskedRules({ loading }: Context, inForce: VersionedRules): RuleSet {
  const rules = loading.masked.get(inForce.version) ?? maskRules(inForce);
  loading.masked.set(inForce.version, rules);
  return rules;
}

/** Like `maskedRules`, but in slices, so that a large file does not block other requests. */
export async function maskAhead({ loading }: Context, inForce: VersionedRules): Promise<RuleSet> {
  const rules = loading.masked.get(inForce.version) ?? (await inSlices(maskSteps(inForce)));
  loading.masked.set(inForce.version, rules);
  return rules;
}

async function choose(ctx: Context, rules: RuleSet, task: string): Promise<Choice> {
  const selection = selectRules(rules, task);
  if (selection.via === "mapping") return { selection };

  const deadline = AbortSignal.timeout(EMBEDDING_SECONDS * 1000);
  try {
    const embedder = await unlessAborted(openEmbedder(ctx), deadline);
    if (!embedder) return { selection };
    // An embedding that outlasts the deadline still finishes, and is cached for next time.
    const embed = (text: string): Promise<Float32Array> =>
      unlessAborted(vectorOf(ctx, embedder, text), deadline);
    const wanted = await embed(task);
    const similarities: number[] = [];
    for (const { text } of rules.sections) similarities.push(cosine(wanted, await embed(text)));
    return { selection: selectRules(rules, task, similarities), embedder: embedder.name };
  } catch (error) {
    const tooSlow = `Embedding took over ${EMBEDDING_SECONDS} seconds.`;
    return { selection, problem: deadline.aborted ? tooSlow : maskText(messageOf(error)) };
  }
}
