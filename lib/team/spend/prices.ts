import type { Budget, Price, Provider, Tx } from "@/lib/platform/db";
import type { Tier } from "./describe";
import { DOLLAR } from "./money";

export interface ModelName {
  provider: Provider;
  model: string;
}

export interface DatedPrice extends ModelName {
  price: Price;
  /** A day, or for a list price a month. */
  asOf: string;
  source: "list" | "admin";
}

type StoredPrice = Record<keyof Price, bigint>;

const MILLION = 1_000_000n;

const LIST_PRICES: DatedPrice[] = [
  listed("claude-sonnet-5-6", 2 * DOLLAR, 10 * DOLLAR, "2026-12"),
  listed("claude-haiku-5-5", DOLLAR / 10, DOLLAR / 2, "2026-12"),
];

function listed(
  model: string,
  perMillionIn: number,
  perMillionOut: number,
  asOf: string,
): DatedPrice {
  const price = { perMillionIn, perMillionOut, perCall: 0 };
  return { provider: "anthropic", model, price, asOf, source: "list" };
}

/** The price in force for every paid model that has one. */
export async function listPrices(tx: Tx): Promise<DatedPrice[]> {
  const entered = (await tx.modelPrice.findMany()).map((row): DatedPrice => {
    const { provider, model, asOf } = row;
    return { provider, model, price: toPrice(row), asOf, source: "admin" };
  });
  const standing = LIST_PRICES.filter((it) => !entered.some((own) => isSameModel(own, it)));
  return [...entered, ...standing].sort((a, b) => a.model.localeCompare(b.model));
}

export async function findPaidPrice(tx: Tx, name: ModelName): Promise<Price | null> {
  return (await listPrices(tx)).find((it) => isSameModel(it, name))?.price ?? null;
}

/** A local model is priced by its tier, whatever its name. */
export async function findPrice(
  tx: Tx,
  budget: Budget,
  call: ModelName & { tier: Tier },
): Promise<Price | null> {
  if (call.provider !== "ollama") return findPaidPrice(tx, call);
  const perThousand = {
    1: budget.planEstimate,
    2: budget.verifyEstimate,
    3: budget.reviewEstimate,
  };
  return { perMillionIn: 0, perMillionOut: 0, perCall: perThousand[call.tier] / 1000 };
}

/** Rounded up to a whole nano-dollar. */
export function costOf(
  price: Price,
  tokensIn: number,
  tokensOut: number,
  calls: number = 1,
): number {
  const millionths =
    BigInt(tokensIn) * BigInt(price.perMillionIn) + BigInt(tokensOut) * BigInt(price.perMillionOut);
  return Number((millionths + MILLION - 1n) / MILLION) + calls * price.perCall;
}

function toPrice({ perMillionIn, perMillionOut, perCall }: StoredPrice): Price {
  return {
    perMillionIn: Number(perMillionIn),
    perMillionOut: Number(perMillionOut),
    perCall: Number(perCall),
  };
}

function isSameModel(a: ModelName, b: ModelName): boolean {
  return a.provider === b.provider && a.model === b.model;
}
