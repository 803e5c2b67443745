// How each tier is set. No hosted model is called: that costs money, so its test is in Settings.
import type { Tx } from "@/lib/platform/db";
import { diagnoseModels, type Diagnosis } from "@/lib/platform/models";
import {
  chosenFor,
  readTierSettings,
  TIER_LABELS,
  type TierName,
  type TierSettings,
} from "@/lib/team/settings";
import { findPaidPrice, PROVIDER_NAMES } from "@/lib/team/spend";

const DEFAULTS: Record<TierName, Omit<Diagnosis, "name">> = {
  planner: { ok: true, detail: "Set to the model above, in Ollama." },
  verify: { ok: true, detail: "Set to the planner's model." },
  review: { ok: false, detail: "It is not set up. An admin can choose a model in Settings." },
};

export interface Tiers {
  settings: TierSettings;
  diagnoses: Diagnosis[];
}

export async function readTiers(db: Tx): Promise<Tiers> {
  const settings = await readTierSettings(db);
  const diagnoses: Diagnosis[] = [];
  for (const tier of ["planner", "verify", "review"] as const) {
    const condition = await describeTier(db, settings, tier);
    diagnoses.push({ name: TIER_LABELS[tier], optional: tier === "review", ...condition });
  }
  return { settings, diagnoses };
}

/** `tiers` is undefined where there is no database yet. */
export async function diagnoseTiers(dataDir: string, tiers?: Tiers): Promise<Diagnosis[]> {
  const [ollama, model] = await diagnoseModels(
    { dataDir, env: process.env },
    tiers?.settings.planner,
  );
  const { planner, verify, review } = tiers?.settings ?? {};
  const isNeeded = !!verify || review?.provider === "ollama";
  if (!tiers?.settings.hostedPlanner) {
    // The hook and typed commands need no model, so having none is a fault only if one was named.
    const optional = ollama.isAbsent && !(isNeeded || planner || process.env.OLLAMA_MODEL);
    return [{ ...ollama, optional }, { ...model, optional }, ...(tiers?.diagnoses ?? [])];
  }

  if (ollama.ok) return [ollama, ...tiers.diagnoses];
  const detail = isNeeded
    ? `${ollama.detail} A tier below is set to a model in it.`
    : "None is in use. Only heat maps, the gateway and embeddings need one.";
  return [{ name: ollama.name, ok: false, optional: !isNeeded, detail }, ...tiers.diagnoses];
}

async function describeTier(
  db: Tx,
  settings: TierSettings,
  tier: TierName,
): Promise<Omit<Diagnosis, "name">> {
  const chosen = chosenFor(settings, tier);
  if (!chosen) return DEFAULTS[tier];
  const { provider, model, baseUrl } = chosen;
  if (provider === "ollama") return { ok: true, detail: `Set to ${model}, in Ollama.` };
  const detail = `Set to ${model}, at ${baseUrl} (${PROVIDER_NAMES[provider]}).`;
  if (await findPaidPrice(db, chosen)) return { ok: true, detail };
  const remedy = "It has no price, so it is not called. Enter one in Settings, under Budget.";
  return { ok: false, detail, remedy };
}
