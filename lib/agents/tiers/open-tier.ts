import { BelayError, MINUTE_MS } from "@/lib/base";
import { unseal } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { type ChatModel, openHostedModel, type OpenModel } from "@/lib/platform/models";
import {
  ANTHROPIC_URL,
  openModel,
  readLimits,
  readTierSettings,
  readValue,
  type Reviewer,
} from "@/lib/team/settings";

/** Room for a long rule file and for thinking about it. */
const OLLAMA_REVIEW_WINDOW = 16_384;

export async function openVerifier(ctx: Context, signal?: AbortSignal): Promise<OpenModel> {
  const { verify } = await readTierSettings(ctx.db);
  return openModel(ctx, signal, { name: verify ?? undefined });
}

/** Null while Review is not set up. */
export async function openReviewer(
  ctx: Context,
  signal?: AbortSignal,
): Promise<{ model: ChatModel; provider: Reviewer["provider"] } | null> {
  const { review, verify } = await readTierSettings(ctx.db);
  if (!review) return null;
  const { provider, model: name, baseUrl } = review;

  if (provider === "ollama") {
    const status = ctx.models.status();
    // Ollama loads a model again for each new window, so a shared one keeps its own.
    const isShared = name === verify || (status.state === "ready" && status.model === name);
    const window = review.window ?? (isShared ? undefined : OLLAMA_REVIEW_WINDOW);
    return { provider, model: await openModel(ctx, signal, { name, window, think: true }) };
  }
  const timeoutMs = (await readLimits(ctx.db)).modelMinutes * MINUTE_MS;
  const apiKey = await readKey(ctx, review);
  const window = review.window ?? undefined;
  const endpoint = { provider, model: name, baseUrl, apiKey, timeoutMs, window };
  return { provider, model: await openHostedModel(endpoint) };
}

async function readKey(ctx: Context, { provider, baseUrl }: Reviewer): Promise<string | undefined> {
  const sealed = await readValue(ctx.db, "reviewKey");
  const ambient = baseUrl === ANTHROPIC_URL ? process.env.ANTHROPIC_API_KEY?.trim() : undefined;
  if (!sealed && !ambient && provider === "anthropic") {
    throw new BelayError("unavailable", "Review has no API key. Enter one in Settings.");
  }
  try {
    return sealed ? unseal(sealed, ctx.config.secret) : ambient;
  } catch (cause) {
    const message = "The API key cannot be decrypted. Enter it again in Settings.";
    throw new BelayError("unavailable", message, { cause });
  }
}
