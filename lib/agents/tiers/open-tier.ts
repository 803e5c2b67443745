import type { Context } from "@/lib/platform/context";
import type { OpenModel } from "@/lib/platform/models";
import { chosenFor, openModel, openTierModel, readTierSettings } from "@/lib/team/settings";

/** Room for a long rule file and for thinking about it. */
const OLLAMA_REVIEW_WINDOW = 16_384;

export async function openVerifier(ctx: Context, signal?: AbortSignal): Promise<OpenModel> {
  const chosen = chosenFor(await readTierSettings(ctx.db), "verify");
  return chosen ? openTierModel(ctx, "verify", chosen, signal) : openModel(ctx, signal);
}

/** Null while Review is not set up. */
export async function openReviewer(ctx: Context, signal?: AbortSignal): Promise<OpenModel | null> {
  const { review, verify, hostedPlanner } = await readTierSettings(ctx.db);
  if (!review) return null;
  const status = ctx.models.status();
  const plans = !hostedPlanner && status.state === "ready" && status.model === review.model;
  // Ollama loads a model again for each new window, so a shared one keeps its own.
  const isAlone = review.provider === "ollama" && !plans && review.model !== verify;
  const window = review.window ?? (isAlone ? OLLAMA_REVIEW_WINDOW : null);
  return openTierModel(ctx, "review", { ...review, window }, signal);
}
