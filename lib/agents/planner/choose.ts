import type { Context } from "@/lib/platform/context";
import type { Planner } from "./planner";
import { standardPlanner } from "./standard";
import { weakPlanner } from "./weak/planner";

/** The planner that suits the model in use. Open the model first, as that refreshes its status. */
export function choosePlanner({ models }: Context): Planner {
  const status = models.status();
  return status.state === "ready" && status.weak ? weakPlanner : standardPlanner;
}
