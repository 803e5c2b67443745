import { DAY_MS } from "@/lib/base";
import type { Tx } from "@/lib/platform/db";
import { REVIEW_TIER } from "../budget";
import { addMonths } from "../calendar";
import { addUp, SUMS } from "./amounts";

/** What is expected for the rest of the month. */
interface Forecast {
  review: number;
  billed: number;
  estimated: number;
}

/** A whole week, so that a quiet weekend does not tilt it. */
export const PACE_DAYS = 7;

/** A ledger that is younger than a week is averaged over its age, and over a day at least. */
export async function forecast(tx: Tx, month: string, now: Date, end: Date): Promise<Forecast> {
  const first = await tx.modelCall.findFirst({
    orderBy: { id: "asc" },
    select: { createdAt: true },
  });
  const ageMs = now.getTime() - (first?.createdAt ?? now).getTime();
  const paceMs = Math.min(Math.max(ageMs, DAY_MS), PACE_DAYS * DAY_MS);
  const recent = await tx.modelCall.groupBy({
    by: ["tier", "charge"],
    where: {
      month: { in: [addMonths(month, -1), month] },
      createdAt: { gte: new Date(now.getTime() - paceMs) },
    },
    ...SUMS,
  });
  const ahead = (nanos: number): number =>
    Math.round((nanos * (end.getTime() - now.getTime())) / paceMs);
  const { billed, estimated } = addUp(recent);
  return {
    review: ahead(addUp(recent.filter(({ tier }) => tier === REVIEW_TIER)).billed),
    billed: ahead(billed),
    estimated: ahead(estimated),
  };
}
