import type { Charge } from "@/lib/platform/db";

/** Billed and estimated dollars are never added up here. What is assumed counts as billed. */
export interface Amounts {
  calls: number;
  billed: number;
  estimated: number;
}

/** A row of a table. */
export interface SpendLine extends Amounts {
  name: string;
  note?: string;
  href?: string;
}

/** What a `groupBy` that includes `charge` gives for `SUMS`. */
interface Group {
  charge: Charge;
  _count: number;
  _sum: { cost: bigint | null };
}

export const SUMS = { _count: true, _sum: { cost: true } } as const;

export function addUp(groups: Group[]): Amounts {
  const amounts = { calls: 0, billed: 0, estimated: 0 };
  for (const { charge, _count, _sum } of groups) {
    amounts.calls += _count;
    amounts[charge === "estimated" ? "estimated" : "billed"] += Number(_sum.cost);
  }
  return amounts;
}

/** One line for each key, dearest first. The first group with a key stands for the others. */
export function toLines<G extends Group>(
  groups: G[],
  keyOf: (group: G) => unknown,
  label: (group: G) => Omit<SpendLine, keyof Amounts>,
): SpendLine[] {
  const byKey = new Map<unknown, [G, ...G[]]>();
  for (const group of groups) {
    const alike = byKey.get(keyOf(group));
    if (alike) alike.push(group);
    else byKey.set(keyOf(group), [group]);
  }
  return [...byKey.values()]
    .map((alike) => ({ ...label(alike[0]), ...addUp(alike) }))
    .sort((a, b) => b.billed + b.estimated - (a.billed + a.estimated));
}
