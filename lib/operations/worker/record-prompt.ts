import { type Brief, buildPrompt, type Prompt } from "@/lib/agents/planner";
import { isBelayError } from "@/lib/base/errors";
import { formatNumber, plural } from "@/lib/base/text";
import { isCritical, nameSome } from "@/lib/engine/rules";
import { type LoadedRun, updateOpenRun } from "@/lib/operations/runs";
import { putJson, recordEvent, type Store } from "@/lib/platform/db";
import type { ChatModel } from "@/lib/platform/models";
import type { TaskRules } from "@/lib/policy/rulebook";

/** A prompt that cannot be made to fit fails the run, and the truncation log must know of it. */
export async function buildOrRecordRefusal(
  store: Store,
  runId: number,
  model: ChatModel,
  brief: Brief,
): Promise<Prompt> {
  try {
    return buildPrompt(model, brief);
  } catch (error) {
    if (!isBelayError(error, "invalid")) throw error;
    const critical = brief.rules.sections.filter(({ passages }) => passages.some(isCritical));
    const data = {
      model: model.name,
      window: model.window,
      sections: critical.map(({ title }) => title),
    };
    await store.transact((tx) => recordEvent(tx, { type: "prompt.refused", data, runId }));
    throw error;
  }
}

/** Stores which sections a prompt holds whenever that changes, and warns of what did not fit. */
export async function recordPrompt(
  store: Store,
  run: LoadedRun,
  { layout, outputLeftOut }: Prompt,
  { selection, wasCached, embedder, problem }: TaskRules,
  durationMs: number,
): Promise<void> {
  const sections = layout.sections.filter(({ why }) => why !== "empty");
  const missing = sections.filter(({ offset }) => offset === null);
  const cut = sections.filter(({ why }) => why === "did_not_fit");
  const titles = cut.map(({ title, offset }) => `${offset === null ? "" : "part of "}“${title}”`);
  const tooSmall = `did not fit the model's window of ${formatNumber(layout.window)} tokens`;

  await store.transact(async (tx) => {
    const warn = (message: string, sectionIds: string[]): Promise<void> =>
      recordEvent(tx, { type: "prompt.truncated", data: { message, sectionIds }, runId: run.id });

    const layoutDigest = await putJson(tx, layout);
    await updateOpenRun(tx, run.id, { layoutDigest });
    if (layoutDigest !== run.layoutDigest) {
      const counts = { sent: sections.length - missing.length, leftOut: missing.length };
      const { via, taskType, risk } = selection;
      const chosen = { via, taskType, risk, wasCached, embedder, problem };
      const data = { layoutDigest, ...counts, durationMs, chosen };
      await recordEvent(tx, { type: "prompt.packed", data, runId: run.id });
      if (cut.length > 0) {
        await warn(
          `${cut.length} of ${plural(sections.length, "section")} of the rules ${tooSmall}. ` +
            `Left out: ${nameSome(titles).join(", ")}.`,
          cut.map(({ id }) => id),
        );
      }
    }
    if (outputLeftOut) await warn(`Earlier output and other data ${tooSmall}.`, []);
  });
}
