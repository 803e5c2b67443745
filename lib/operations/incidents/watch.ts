// The rounds that keep emergencies, alerts and charts current.
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { recordEvent } from "@/lib/platform/db";
import type { Chore } from "@/lib/platform/jobs";
import type { ModelStatus } from "@/lib/platform/models";
import { endEmergency, raiseEmergency, remindOfEmergencies } from "@/lib/team/notifications";
import { endOutdatedWarnings, readBudget } from "@/lib/team/spend";
import { endQuietAlerts } from "./alerts/quiet";
import { refreshCharts } from "./chart/refresh";

const ROUND_MS = 30_000;
const CHART_POLL_MS = 5000;
/** A restart of Ollama is no emergency. */
const FAILURES_IN_A_ROW = 2;
const MODEL_DOWN = "model-down";

export function watchEmergencies(ctx: Context): Chore {
  let wasReady = ctx.models.status().state === "ready";
  let failures = 0;
  const unsubscribe = ctx.models.onChange(({ state }) => (wasReady ||= state === "ready"));

  async function lookAtModel(): Promise<void> {
    const status = await ctx.models.refresh();
    const problem = problemOf(status, wasReady);
    failures = problem ? failures + 1 : 0;
    const isRaised = (await ctx.db.emergency.count({ where: { openKey: MODEL_DOWN } })) > 0;
    if (isRaised && status.state === "ready") await reportBack(ctx);
    if (!isRaised && problem && failures >= FAILURES_IN_A_ROW) await reportDown(ctx, problem);
  }

  async function remind(): Promise<void> {
    await endOutdatedWarnings(ctx.db, await readBudget(ctx.db));
    await remindOfEmergencies(ctx);
  }

  return {
    everyMs: ROUND_MS,
    startsLate: true,
    round: () => Promise.all([remind(), lookAtModel(), endQuietAlerts(ctx)]),
    finish: async () => unsubscribe(),
  };
}

export function watchCharts(ctx: Context): Chore {
  return {
    everyMs: CHART_POLL_MS,
    followsChanges: true,
    round: (stopping) => refreshCharts(ctx, stopping),
  };
}

/** A model that was never installed is not down. */
function problemOf(status: ModelStatus, wasReady: boolean): string | undefined {
  if (status.state === "failed") return maskText(`${status.problem} ${status.remedy}`);
  return status.state === "needs_consent" && wasReady ? status.problem : undefined;
}

function reportDown(ctx: Context, problem: string): Promise<void> {
  return ctx.transact(async (tx) => {
    await recordEvent(tx, { type: "model.went_down", data: { problem } });
    await raiseEmergency(tx, MODEL_DOWN, {
      type: "model.down",
      summary: "Ollama or its model is down, so no task can be planned",
      details: [problem],
      path: "/settings/models",
      data: { problem },
    });
  });
}

function reportBack(ctx: Context): Promise<void> {
  return ctx.transact(async (tx) => {
    if (await endEmergency(tx, MODEL_DOWN))
      await recordEvent(tx, { type: "model.came_back", data: {} });
  });
}
