// Turns a stored design into an experiment, with whatever replies are already known.
import type { Results } from "../results";
import { maskRules, selectRules } from "@/lib/engine/rules";
import { oneStepPlanner } from "@/lib/agents/planner";
import type { Context } from "@/lib/platform/context";
import { getHost, type Host, type Measurement } from "@/lib/platform/db";
import type { OpenModel } from "@/lib/platform/models";
import { assess } from "@/lib/policy/assessment";
import { openLocalModel } from "@/lib/team/settings";
import { type Arm, comparisonExperiment } from "../comparison/experiment";
import { influenceExperiment } from "../influence/experiment";
import { findPlanned } from "../influence/planned";
import { estimateMs, methodOf, pacingCall } from "../method/pace";
import type { Call, Experiment, Instrument, Reply } from "../method/types";
import { positionExperiment, windowFor } from "../position/experiment";
import { mapExperiment } from "../rule-map/experiment";
import { openRules } from "../stored-rules";
import { STUDY_WINDOW, studyExperiment } from "../study/experiment";
import type { ArmDesign, Design } from "./design";
import { type Asker, askModel, findCached } from "./replies";

export type Order = Pick<Measurement, "hostId" | "requesterId" | "versionId"> & { design: Design };

interface Prepared {
  experiment: Experiment<Results[Design["kind"]]>;
  replies: Map<Call, Reply>;
  asker: Asker;
  stamp: Pick<Measurement, "model" | "modelDigest" | "window" | "method">;
  progress(): Pick<Measurement, "calls" | "callsDone" | "estimateMs">;
}

type Open = (name: string | null, window?: number) => Promise<Instrument>;

export async function prepare(ctx: Context, order: Order, signal?: AbortSignal): Promise<Prepared> {
  const { hostId, requesterId, design } = order;
  const payer = { hostId, requesterId: requesterId ?? undefined };
  const asker = { store: ctx, payer, edition: design.kind === "map" ? design.month : undefined };

  const instruments: Instrument[] = [];
  const paces = new Map<OpenModel, Reply>();
  const experiment = await build(ctx, order, async (name, window) => {
    const model = await openLocalModel(ctx, signal, { name: name ?? undefined, window });
    const call = pacingCall(model);
    const pace = (await findCached(asker, call)) ?? (await askModel(asker, call, signal));
    const instrument = { model, method: methodOf(pace) };
    paces.set(model, pace);
    instruments.push(instrument);
    return instrument;
  });

  const replies = new Map<Call, Reply>();
  for (const call of experiment.calls) {
    const cached = await findCached(asker, call);
    if (cached) replies.set(call, cached);
  }
  const list = (pick: (instrument: Instrument) => string): string =>
    [...new Set(instruments.map(pick))].join(" and ");
  const stamp = {
    model: list(({ model }) => model.name),
    modelDigest: list(({ model }) => model.digest),
    method: design.kind === "comparison" ? "planning" : list(({ method }) => method),
    window: Math.max(...instruments.map(({ model }) => model.window)),
  };
  const { calls } = experiment;
  const costs = estimateMs(calls, paces);
  const progress: Prepared["progress"] = () => ({
    calls: calls.length,
    callsDone: replies.size,
    estimateMs: calls.reduce((ms, call, at) => ms + (replies.has(call) ? 0 : (costs[at] ?? 0)), 0),
  });
  return { experiment, replies, asker, stamp, progress };
}

async function build(ctx: Context, order: Order, open: Open): Promise<Prepared["experiment"]> {
  const { hostId, versionId, design } = order;
  if (design.kind === "influence") {
    const planned = await findPlanned(ctx.db, hostId, design.stepId);
    return influenceExperiment(await open(planned.model, planned.window), planned);
  }
  const rules = await openRules(ctx, versionId);
  switch (design.kind) {
    case "map":
      return mapExperiment(await open(design.model, design.window), {
        ...design,
        rules: maskRules(rules),
      });
    case "position": {
      const instrument = await open(design.model, windowFor(design.longest));
      return positionExperiment(instrument, maskRules(rules), design.longest);
    }
    case "study": {
      const instrument = await open(design.model, STUDY_WINDOW);
      return studyExperiment(instrument, maskRules(rules), design.longest);
    }
    case "comparison": {
      const host = await getHost(ctx.db, hostId);
      const a = await toArm(ctx, host, design.a, design.tasks, open);
      const b = await toArm(ctx, host, design.b, design.tasks, open);
      // One judge for both, or the laxer rules would win.
      return comparisonExperiment(a, b, (command) => assess(ctx, host, rules, command));
    }
  }
}

async function toArm(
  ctx: Context,
  host: Host,
  arm: ArmDesign,
  tasks: string[],
  open: Open,
): Promise<Arm> {
  const { model } = await open(arm.model);
  const loaded = await openRules(ctx, arm.versionId);
  const rules = maskRules(loaded);
  const briefs: Arm["briefs"] = [];
  for (const task of tasks) {
    const chosen = { rules, selection: selectRules(rules, task), wasCached: false };
    briefs.push(
      await oneStepPlanner(ctx).brief(ctx, { task, host, rules: loaded, history: [] }, chosen),
    );
  }
  return { model, strategy: arm.strategy, briefs };
}
