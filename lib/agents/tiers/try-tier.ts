import { z } from "zod";
import { BelayError, formatDuration, isBelayError, parseInput } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type ChatModel, readReply } from "@/lib/platform/models";
import { type Actor, requireRole } from "@/lib/team/auth";
import { openModel } from "@/lib/team/settings";
import { type Attribution, metered } from "@/lib/team/spend";
import { openReviewer, openVerifier } from "./open-tier";
import { qualify } from "./qualification";

const ANSWER_TOKENS = 32;
const THINKING_TOKENS = 1024;

const tierInput = z.object({
  tier: z.enum(["planner", "verify", "review"], "There is no such tier."),
});
const greeting = z.object({ verdict: z.enum(["ready"]) });

/** Makes one small, real call, and says how it went. Verify then sits its test in the background. */
export async function tryTier(ctx: Context, actor: Actor, input: unknown): Promise<string> {
  requireRole(actor, "admin");
  const { tier } = parseInput(tierInput, input);
  const greet = (
    model: ChatModel,
    who: Pick<Attribution, "tier" | "provider">,
  ): Promise<string> => {
    const why = { purpose: "evaluation", requesterId: actor.id, taskType: "model test" } as const;
    return askIfReady(metered(ctx, { ...who, ...why }, model));
  };

  if (tier === "planner") return greet(await openModel(ctx), { tier: 1, provider: "ollama" });
  if (tier === "review") {
    const opened = await openReviewer(ctx);
    if (!opened) throw new BelayError("invalid", "Choose and save a model for Review first.");
    return greet(opened.model, { tier: 3, provider: opened.provider });
  }
  const model = await openVerifier(ctx);
  const outcome = await greet(model, { tier: 2, provider: "ollama" });
  qualify(ctx, model, { again: true }).catch((error: unknown) => {
    console.error("The verifier's test broke off:", isBelayError(error) ? error.message : error);
  });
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
