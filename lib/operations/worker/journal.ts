import { type Journal, OUTPUT_CHARACTERS, type Prompt } from "@/lib/agents/planner";
import { formatNumber, plural } from "@/lib/base";
import { isCritical, nameSome } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { type LoadedRun, updateOpenRun } from "@/lib/operations/runs";
import { findCrowding, recordSignals, type Transcript } from "@/lib/operations/transcript";
import { putBulk, putJson, recordEvent, type Store } from "@/lib/platform/db";
import type { TaskRules } from "@/lib/policy/rulebook";
import { recordedModel } from "./recorded-model";

/** Stores one call of a planner as events of its run. Durations count from when it is opened. */
export function openJournal(store: Store, run: LoadedRun, transcript: Transcript): Journal {
  const runId = run.id;
  const openedAt = Date.now();
  return {
    recording: (model) => recordedModel(store, runId, model),

    outputRead: ({ stepId }, lines) =>
      store.transact(async (tx) => {
        const outcome =
          "problem" in lines
            ? { problem: maskText(lines.problem) }
            : { extractDigest: await putBulk(tx, lines.answer) };
        const data = { ...outcome, durationMs: Date.now() - openedAt };
        await recordEvent(tx, { type: "context.extracted", data, runId, stepId });
      }),

    async promptBuilt(prompt, fill, chosen) {
      await recordLayout(store, run, prompt, chosen, Date.now() - openedAt);
      // A planner that shows more than the usual excerpt fills its window on purpose.
      const crowding =
        prompt.outputLimit <= OUTPUT_CHARACTERS &&
        findCrowding(transcript, fill, prompt.outputLimit === 0);
      await store.transact(async (tx) => {
        await recordEvent(tx, { type: "context.measured", data: fill, runId });
        if (crowding) await recordSignals(tx, { runId }, [crowding]);
      });
    },

    promptRefused({ name, window }, { rules }) {
      const critical = rules.sections.filter(({ passages }) => passages.some(isCritical));
      const data = { model: name, window, sections: critical.map(({ title }) => title) };
      return store.transact((tx) => recordEvent(tx, { type: "prompt.refused", data, runId }));
    },

    answerRefused: (problem) =>
      store.transact(async (tx) => {
        await recordEvent(tx, { type: "plan.refused", data: { problem }, runId });
        const message = `An answer was unusable. ${problem}`;
        await recordSignals(tx, { runId }, [{ kind: "malformed", message }]);
      }),
  };
}

/** Stores which sections a prompt holds whenever that changes, and warns of what did not fit. */
async function recordLayout(
  store: Store,
  run: LoadedRun,
  { layout, outputLimit }: Prompt,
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
    if (outputLimit === 0) await warn(`Earlier output and other data ${tooSmall}.`, []);
  });
}
