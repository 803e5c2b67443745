import type { Context } from "@/lib/platform/context";
import type { OpenModel } from "@/lib/platform/models";
import { investigator } from "./investigator/planner";
import { readPlannerScore } from "./investigator/score";
import type { Planner } from "./planner";
import { standardPlanner } from "./standard";
import { weakPlanner } from "./weak/planner";

/** A model plans one command at a time until it has passed the planner's test. */
export async function choosePlanner(ctx: Context, { digest }: OpenModel): Promise<Planner> {
  return (await readPlannerScore(ctx.db, digest))?.passed ? investigator : oneStepPlanner(ctx);
}

/** Open the model first, as that refreshes its status. */
export function oneStepPlanner({ models }: Context): Planner {
  const status = models.status();
  return status.state === "ready" && status.weak ? weakPlanner : standardPlanner;
}
