import { readPlannerScore } from "@/lib/agents/planner";
import type { Context } from "@/lib/platform/context";
import type { PlannerScore, Qualification } from "@/lib/platform/db";
import {
  chosenFor,
  openTierModel,
  readTierSettings,
  readValue,
  type TierModel,
  type TierName,
  type Triggers,
} from "@/lib/team/settings";
import { findPaidPrice } from "@/lib/team/spend";
import { readQualification } from "./qualification";

export interface TierView {
  tier: TierName;
  /** Null for the tier's default. */
  chosen: TierModel | null;
  hasKey: boolean;
  /** A hosted model without a price is not called. */
  lacksPrice: boolean;
}

export interface TiersView extends Record<TierName, TierView> {
  triggers: Triggers;
  installed: string[];
  /** Of the model that Verify uses now. */
  score: Qualification | null;
  isTesting: boolean;
  plannerScore: PlannerScore | null;
}

/** All that the page of models shows. It loads no model, and makes no paid call. */
export async function viewTiers(ctx: Context): Promise<TiersView> {
  const settings = await readTierSettings(ctx.db);
  // The page shows the model's status, which says why there is no list.
  const installed = await ctx.models.list().catch(() => []);
  const status = ctx.models.status();

  async function view(tier: TierName): Promise<TierView> {
    const chosen = chosenFor(settings, tier);
    const isHosted = chosen !== null && chosen.provider !== "ollama";
    const lacksPrice = isHosted && !(await findPaidPrice(ctx.db, chosen));
    return { tier, chosen, hasKey: Boolean(await readValue(ctx.db, `${tier}Key`)), lacksPrice };
  }

  async function digestOf({ tier, chosen }: TierView): Promise<string | undefined> {
    // One that cannot be opened has no score to show, and its Test button says why.
    if (chosen && chosen.provider !== "ollama")
      return (await openTierModel(ctx, tier, chosen).catch(() => undefined))?.digest;
    const name = chosen?.model ?? (status.state === "ready" && status.model);
    return installed.find((it) => it.name === name)?.digest;
  }

  const [planner, verify] = [await view("planner"), await view("verify")];
  const ofPlanner = await digestOf(planner);
  const ofVerifier = verify.chosen ? await digestOf(verify) : ofPlanner;
  return {
    planner,
    verify,
    review: await view("review"),
    triggers: settings.triggers,
    installed: installed.map(({ name }) => name),
    score: ofVerifier ? await readQualification(ctx.db, ofVerifier) : null,
    plannerScore: ofPlanner ? await readPlannerScore(ctx.db, ofPlanner) : null,
    isTesting: ofVerifier !== undefined && ctx.qualifying.has(ofVerifier),
  };
}
