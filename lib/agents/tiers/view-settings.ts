import { readPlannerScore } from "@/lib/agents/planner";
import type { Context } from "@/lib/platform/context";
import type { PlannerScore, Qualification } from "@/lib/platform/db";
import { readTierSettings, readValue, type TierSettings } from "@/lib/team/settings";
import { readQualification } from "./qualification";

export interface TiersView extends TierSettings {
  installed: string[];
  hasKey: boolean;
  /** Of the model that Verify uses now. */
  score: Qualification | null;
  isTesting: boolean;
  plannerScore: PlannerScore | null;
}

/** All that the page of models shows. It loads no model. */
export async function viewTiers(ctx: Context): Promise<TiersView> {
  const settings = await readTierSettings(ctx.db);
  // The page shows the model's status, which says why there is no list.
  const installed = await ctx.models.list().catch(() => []);
  const status = ctx.models.status();
  const planner = installed.find(({ name }) => status.state === "ready" && name === status.model);
  const verifier = settings.verify
    ? installed.find(({ name }) => name === settings.verify)
    : planner;
  return {
    ...settings,
    installed: installed.map(({ name }) => name),
    hasKey: Boolean(await readValue(ctx.db, "reviewKey")),
    score: verifier ? await readQualification(ctx.db, verifier.digest) : null,
    plannerScore: planner ? await readPlannerScore(ctx.db, planner.digest) : null,
    isTesting: verifier !== undefined && ctx.qualifying.has(verifier.digest),
  };
}
