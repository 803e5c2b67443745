import type { Context } from "@/lib/platform/context";
import type { OpenModel } from "@/lib/platform/models";
import { investigator } from "./investigator/planner";
import { LEAST_WINDOW, readPlannerScore } from "./investigator/score";
import type { Planner } from "./planner";
import { standardPlanner } from "./standard";
import { weakPlanner } from "./weak/planner";

/** A model plans one command at a time unless it has passed the planner's test, and has the room that it had there. */
export async function choosePlanner(ctx: Context, { digest, window }: OpenModel): Promise<Planner> {
  const score = await readPlannerScore(ctx.db, digest);
  return score?.passed && window >= LEAST_WINDOW ? investigator : oneStepPlanner(ctx);
}

/** Open the model first, as that refreshes its status. */
export function oneStepPlanner({ models }: Context): Planner {
  const status = models.status();
  return status.state === "ready" && status.weak ? weakPlanner : standardPlanner;
}
