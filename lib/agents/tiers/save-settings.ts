import { z } from "zod";
import { BelayError, orBlank, parseInput, switchInput, typedText, wholeNumber } from "@/lib/base";
import { seal } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { findEngine } from "@/lib/platform/models";
import { type Actor, forAdmin, requireRole } from "@/lib/team/auth";
import {
  chosenFor,
  readKey,
  readTierSettings,
  storedAs,
  type TierModel,
  type TierName,
  type TierSettings,
  writeValue,
} from "@/lib/team/settings";
import { toBaseUrl } from "./address";
import { switchPlanner } from "./follow-planner";

const modelName = typedText("The model", 200).regex(/^\S+$/, "A model's name holds no spaces.");

export const tierName = z.enum(["planner", "verify", "review"], "There is no such tier.");

const common = z.object({
  tier: tierName,
  window: orBlank(wholeNumber("The window", 2048, 10_000_000)).default(null),
});

const modelInput = z.discriminatedUnion(
  "provider",
  [
    common.extend({ provider: z.literal("none") }),
    common.extend({ provider: z.literal("ollama"), model: orBlank(modelName).default(null) }),
    common.extend({
      provider: z.enum(["anthropic", "openai"]),
      model: modelName,
      address: orBlank(typedText("The address", 500)).default(null),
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

/**
 * Chooses a tier's model. With no provider, or no name of one in Ollama, the tier goes back to its
 * default. A blank key keeps the stored one, but only for the provider and address that it was typed for.
 */
export async function saveTierModel(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const typed = parseInput(modelInput, input);
  const { tier } = typed;
  const chosen = await toTierModel(ctx, typed);
  const apiKey = "apiKey" in typed ? typed.apiKey : null;
  if (apiKey && chosen?.model.includes(apiKey)) {
    throw new BelayError(
      "invalid",
      "The model's name is shown and recorded, so it cannot be the key.",
    );
  }
  if (chosen) await requireWindow(ctx, tier, chosen, apiKey);

  await ctx.transact(async (tx) => {
    if (apiKey || (await hasMoved(tx, tier, chosen))) {
      await writeValue(tx, `${tier}Key`, apiKey ? seal(apiKey, ctx.config.secret) : "");
    }
    await change(tx, actor, storedAs(tier, chosen), apiKey !== null);
  });
  if (tier === "planner") await switchPlanner(ctx);
}

async function toTierModel(
  { models }: Context,
  typed: z.output<typeof modelInput>,
): Promise<TierModel | null> {
  if (typed.provider === "none" || typed.model === null) return null;
  const { provider, model, window } = typed;
  return typed.provider === "ollama"
    ? { provider, model: (await models.find(model)).name, baseUrl: "", window }
    : { provider, model, baseUrl: toBaseUrl(typed.provider, typed.address), window };
}

async function hasMoved(tx: Tx, tier: TierName, chosen: TierModel | null): Promise<boolean> {
  const before = chosenFor(await readTierSettings(tx), tier);
  return before?.provider !== chosen?.provider || before?.baseUrl !== chosen?.baseUrl;
}

/** Some OpenAI-compatible servers cut a long prompt and answer as usual, so a guess will not do. */
async function requireWindow(
  ctx: Context,
  tier: TierName,
  chosen: TierModel,
  typedKey: string | null,
): Promise<void> {
  if (chosen.provider !== "openai" || chosen.window) return;
  const isNew = await hasMoved(ctx.db, tier, chosen);
  const apiKey = typedKey ?? (isNew ? undefined : await readKey(ctx, tier, chosen));
  if (await findEngine({ model: chosen.model, baseUrl: chosen.baseUrl, apiKey })) return;
  throw new BelayError(
    "invalid",
    "The server did not tell Belay the model's window. Enter it, so that no prompt is cut. " +
      "vLLM and llama.cpp do tell it: for those, check the address and the key, and that the model has loaded.",
  );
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
