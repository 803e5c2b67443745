// The planner for a model too small to plan. It narrows the model's choices, and refuses some tasks
// without asking. Long output gets no reader: the window holds little more than the usual excerpt.
import { maskText } from "@/lib/engine/secrets";
import { chooseRules } from "@/lib/policy/rulebook";
import { actionRequest, writeBrief } from "../brief";
import type { Planner } from "../planner";
import { askModel, NOTHING_NEW } from "../standard";
import { mustAct, mustChoose } from "./choices";
import { findRefusal } from "./refusal";

export const weakPlanner: Planner = {
  async brief(ctx, situation, chosen) {
    const brief = await writeBrief(ctx, situation, chosen);
    // The help below goes by the task's words, and an answer may have taken those back.
    if (situation.isFollowUp) return brief;
    const request = actionRequest(ctx, situation, chosen);
    const offersChange = brief.actions.some(({ readOnly }) => !readOnly);
    const refusal = offersChange ? undefined : await findRefusal(request);
    return {
      ...brief,
      refusal: refusal && maskText(refusal),
      mayWriteCommand: !refusal && !mustChoose(request, brief.actions),
      mayFinish: !mustAct(request, brief.actions),
    };
  },

  async next(ctx, request) {
    const chosen = await chooseRules(ctx, request.rules, request.task);
    const brief = await weakPlanner.brief(ctx, request, chosen);
    if (brief.refusal) return { kind: "stop", why: brief.refusal };
    const next = await askModel(request, brief, chosen);
    // A weak model seldom finishes. It shows that it is done by repeating what worked, even a read.
    return next.kind === "stuck" && next.on.succeeded ? NOTHING_NEW : next;
  },
};
