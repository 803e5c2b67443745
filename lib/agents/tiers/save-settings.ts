import { z } from "zod";
import { BelayError, orBlank, parseInput, switchInput, typedText, wholeNumber } from "@/lib/base";
import { seal } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { Provider, recordEvent, type Tx } from "@/lib/platform/db";
import { type Actor, forAdmin, requireRole } from "@/lib/team/auth";
import {
  readTierSettings,
  type Reviewer,
  type TierSettings,
  writeValue,
} from "@/lib/team/settings";
import { toBaseUrl } from "./address";
import { switchPlanner } from "./follow-planner";

const modelName = typedText("The model", 200).regex(/^\S+$/, "A model's name holds no spaces.");

const localInput = z.object({
  tier: z.enum(["planner", "verify"], "The tier must be planner or verify."),
  model: orBlank(modelName),
});

const reviewInput = z.discriminatedUnion(
  "provider",
  [
    z.object({ provider: z.literal("none") }),
    z.object({
      provider: z.enum(Provider),
      model: modelName,
      address: orBlank(typedText("The address", 500)).default(null),
      window: orBlank(wholeNumber("The window", 2048, 10_000_000)).default(null),
      apiKey: orBlank(
        typedText("The API key", 4000).regex(
          /^[!-~]+$/,
          "The API key holds a space or a character that no key has. Paste it again.",
        ),
      ).default(null),
    }),
  ],
  "The provider must be none, anthropic, openai or ollama.",
);

/** Left to coercion a blank would be 0, which turns a trigger off. */
const threshold = (label: string, min: number, max: number): z.ZodType<number> =>
  orBlank(wholeNumber(label, min, max)).pipe(z.number(`${label} is empty.`));

const triggersInput = z.object({
  confidenceBelow: threshold("The confidence", 0, 100),
  riskFrom: threshold("The risk", 0, 100),
  onDelete: switchInput,
  onPermissions: switchInput,
  cpuPercent: wholeNumber("The CPU load", 1, 100),
  cpuMinutes: wholeNumber("The minutes", 1, 60),
});

/** Chooses the Ollama model of Plan or Verify. A blank goes back to the default. */
export async function chooseLocalModel(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { tier, model: typed } = parseInput(localInput, input);
  const model = typed === null ? null : (await ctx.models.find(typed)).name;
  await ctx.transact((tx) => change(tx, actor, { [tier]: model }));
  if (tier === "planner") await switchPlanner(ctx, model);
}

/** A blank key keeps the stored one, but only for the provider and address that it was typed for. */
export async function saveReviewer(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const typed = parseInput(reviewInput, input);
  const apiKey = typed.provider === "none" || typed.provider === "ollama" ? null : typed.apiKey;
  const review: Reviewer | null =
    typed.provider === "none"
      ? null
      : {
          provider: typed.provider,
          model: typed.model,
          baseUrl: typed.provider === "ollama" ? "" : toBaseUrl(typed.provider, typed.address),
          window: typed.window,
        };
  if (review?.provider === "ollama") review.model = (await ctx.models.find(review.model)).name;
  if (apiKey && review?.model.includes(apiKey)) {
    throw new BelayError(
      "invalid",
      "The model's name is shown and recorded, so it cannot be the key.",
    );
  }

  await ctx.transact(async (tx) => {
    const before = (await readTierSettings(tx)).review;
    const hasMoved = before?.provider !== review?.provider || before?.baseUrl !== review?.baseUrl;
    if (apiKey || hasMoved) {
      await writeValue(tx, "reviewKey", apiKey ? seal(apiKey, ctx.config.secret) : "");
    }
    await change(tx, actor, { review }, apiKey !== null);
  });
}

export const saveTriggers = forAdmin(triggersInput, (tx, actor, triggers) =>
  change(tx, actor, { triggers }),
);

async function change(
  tx: Tx,
  by: Actor,
  changes: Partial<TierSettings>,
  hasNewKey: boolean = false,
): Promise<void> {
  await writeValue(tx, "tiers", { ...(await readTierSettings(tx)), ...changes });
  await recordEvent(tx, { type: "settings.tiers_changed", data: { ...changes, hasNewKey }, by });
}
