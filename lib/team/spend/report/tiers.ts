// What the tiers are worth: how much each settles, how long it takes, and what one tier would cost.
import type { Budget, Price, Tx } from "@/lib/platform/db";
import { readTierSettings } from "@/lib/team/settings";
import { REVIEW_TIER } from "../budget";
import { type Tier, TIERS } from "../describe";
import { costOf, findPrice, type ModelName } from "../prices";
import { addUp, type Amounts } from "./amounts";

export type Settler = "guard" | "verify" | "review" | "person";

export interface Latency {
  tier: Tier;
  calls: number;
  medianMs: number;
  p95Ms: number;
}

export interface TopTier extends ModelName {
  /** These two are null when the model has no price. */
  price: Price | null;
  cost: number | null;
  /** The calls whose server counted their tokens, and what they did cost. */
  counted: Amounts;
  tokensIn: number;
  tokensOut: number;
}

/**
 * Commands of the runs that began in a span, by the last tier that was called on each. One that
 * still waits for that tier is left out.
 */
export async function countSettled(
  tx: Tx,
  from: Date,
  until: Date,
): Promise<Record<Settler, number>> {
  const rows = await tx.$queryRaw<{ settler: Settler | null; commands: number | bigint }[]>`
    SELECT CASE
      WHEN s."verdict" = 'deny' OR s."readOnly" THEN 'guard'
      WHEN NOT EXISTS (SELECT 1 FROM "Approval" a WHERE a."stepId" = s."id") THEN 'guard'
      WHEN o."status" = 'pending' AND s."status" = 'awaiting' THEN NULL
      WHEN o."answer" IS NULL OR o."late" OR o."status" = 'unsure' THEN 'person'
      WHEN o."tier" = 3 THEN 'review'
      ELSE 'verify'
    END AS "settler", count(*) AS "commands"
    FROM "Run" r
    JOIN "Step" s ON s."runId" = r."id"
    LEFT JOIN "Opinion" o ON o."id" = (
      SELECT latest."id" FROM "Approval" a JOIN "Opinion" latest ON latest."approvalId" = a."id"
      WHERE a."stepId" = s."id" AND latest."status" <> 'unset'
      ORDER BY a."id" DESC, latest."tier" DESC LIMIT 1
    )
    WHERE r."createdAt" >= ${from} AND r."createdAt" < ${until} AND s."verdict" IS NOT NULL
    GROUP BY 1`;
  const counts = { guard: 0, verify: 0, review: 0, person: 0 };
  for (const { settler, commands } of rows) if (settler) counts[settler] = Number(commands);
  return counts;
}

/** Of the answers that runs waited for. Warm-ups, tests and failures would hide those. */
export async function measureLatency(tx: Tx, month: string): Promise<Latency[]> {
  const latencies: Latency[] = [];
  for (const tier of TIERS) {
    const where = { month, tier, durationMs: { not: null }, runId: { not: null }, error: null };
    const calls = await tx.modelCall.count({ where });
    if (calls === 0) continue;
    const percentile = async (share: number): Promise<number> => {
      const call = await tx.modelCall.findFirst({
        where,
        orderBy: { durationMs: "desc" },
        skip: calls - Math.ceil(calls * share),
        select: { durationMs: true },
      });
      return Number(call?.durationMs);
    };
    latencies.push({ tier, calls, medianMs: await percentile(0.5), p95Ms: await percentile(0.95) });
  }
  return latencies;
}

/** The month's real token counts at the review model's price. Null when no such model is set. */
export async function priceAtTopTier(
  tx: Tx,
  budget: Budget,
  month: string,
): Promise<TopTier | null> {
  const { review } = await readTierSettings(tx);
  if (!review) return null;
  const { provider, model } = review;
  const price = await findPrice(tx, budget, { provider, model, tier: REVIEW_TIER });
  const groups = await tx.modelCall.groupBy({
    by: "charge",
    where: { month, purpose: "live", promptTokens: { not: null }, completionTokens: { not: null } },
    _count: true,
    _sum: { cost: true, promptTokens: true, completionTokens: true },
  });
  const counted = addUp(groups);
  const tokensIn = groups.reduce((sum, { _sum }) => sum + Number(_sum.promptTokens), 0);
  const tokensOut = groups.reduce((sum, { _sum }) => sum + Number(_sum.completionTokens), 0);
  const cost = price && costOf(price, tokensIn, tokensOut, counted.calls);
  return { provider, model, price, cost, counted, tokensIn, tokensOut };
}
