import { z } from "zod";
import { BelayError, formatDuration, isBelayError, parseInput } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type ChatModel, readReply } from "@/lib/platform/models";
import { type Actor, requireRole } from "@/lib/team/auth";
import { openModel } from "@/lib/team/settings";
import { metered } from "@/lib/team/spend";
import { openReviewer, openVerifier } from "./open-tier";
import { qualify } from "./qualification";
import { tierName } from "./save-settings";

const ANSWER_TOKENS = 32;
const THINKING_TOKENS = 1024;

const TIERS = {
  planner: { number: 1, open: openModel },
  verify: { number: 2, open: openVerifier },
  review: { number: 3, open: openReviewer },
} as const;

const greeting = z.object({ verdict: z.enum(["ready"]) });

/**
 * Makes one small, real call, and says how it went. In the background, Verify then sits its test
 * again, and Plan sits its own unless it has a score, as a missing key or price may have prevented that.
 */
export async function tryTier(ctx: Context, actor: Actor, input: unknown): Promise<string> {
  requireRole(actor, "admin");
  const { tier } = parseInput(z.object({ tier: tierName }), input);
  const { number, open } = TIERS[tier];
  const model = await open(ctx);
  if (!model) throw new BelayError("invalid", "Choose and save a model for Review first.");

  const why = { purpose: "evaluation", requesterId: actor.id, taskType: "model test" } as const;
  const outcome = await askIfReady(metered(ctx, { tier: number, ...why }, model));
  if (tier === "planner") ctx.warmAgain?.();
  if (tier === "verify") {
    qualify(ctx, model, { again: true }).catch((error: unknown) => {
      console.error("The verifier's test broke off:", isBelayError(error) ? error.message : error);
    });
  }
  return outcome;
}

async function askIfReady(model: ChatModel): Promise<string> {
  const startedAt = Date.now();
  const reply = await model.chat({
    messages: [{ role: "user", content: 'Answer with the JSON {"verdict": "ready"}.' }],
    schema: z.toJSONSchema(greeting),
    maxTokens: ANSWER_TOKENS + (model.thinks ? THINKING_TOKENS : 0),
  });
  const reading = readReply(reply, greeting);
  if ("problem" in reading) {
    throw new BelayError(
      "unavailable",
      `${model.name} gave an answer that cannot be used. ${reading.problem}`,
    );
  }
  return `${model.name} answered in ${formatDuration(Date.now() - startedAt)}.`;
}
