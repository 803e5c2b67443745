// A model's size says little about how it plans, so each one sits a test, once.
import { BelayError, formatNumber } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type PlannerScore, recordEvent, type Tx } from "@/lib/platform/db";
import { giveWay } from "@/lib/platform/jobs";
import { openModel } from "@/lib/team/settings";
import { metered, PLANNER } from "@/lib/team/spend";
import { MOST_MISTAKES, PLANNER_QUESTIONS, PLANNER_TRIAL_VERSION, plansRightly } from "./trial";

/** Holds each question with its answer. */
export const LEAST_WINDOW = 4096;

export function readPlannerScore(db: Tx, modelDigest: string): Promise<PlannerScore | null> {
  return db.plannerScore.findFirst({ where: { modelDigest, testVersion: PLANNER_TRIAL_VERSION } });
}

/** Tests the planner's model unless it has a score. It gives way to tasks, and stops once the model has failed. */
export async function testPlanner(ctx: Context, signal: AbortSignal): Promise<PlannerScore> {
  const usual = await openModel(ctx, signal);
  const known = await readPlannerScore(ctx.db, usual.digest);
  if (known) return known;

  const model =
    usual.window >= LEAST_WINDOW ? usual : await openModel(ctx, signal, { window: LEAST_WINDOW });
  if (model.window < LEAST_WINDOW) {
    const why = `The planner's test needs a window of ${formatNumber(LEAST_WINDOW)} tokens, and ${model.name} has ${formatNumber(model.window)}.`;
    throw new BelayError("unavailable", why);
  }
  const candidate = metered(
    ctx,
    { ...PLANNER, purpose: "evaluation", taskType: "planner test" },
    model,
  );
  let [right, total] = [0, 0];
  for (const question of PLANNER_QUESTIONS) {
    if (total - right > MOST_MISTAKES) break;
    await giveWay(ctx.db, signal);
    total += 1;
    if (await plansRightly(candidate, question, signal)) right += 1;
  }

  const score = { model: model.name, right, total, passed: total - right <= MOST_MISTAKES };
  const row = { ...score, modelDigest: model.digest, testVersion: PLANNER_TRIAL_VERSION };
  return ctx.transact(async (tx) => {
    await recordEvent(tx, { type: "planner.tested", data: score });
    return tx.plannerScore.upsert({
      where: { modelDigest: model.digest },
      create: row,
      update: row,
    });
  });
}
