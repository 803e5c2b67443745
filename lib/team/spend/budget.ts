import { z } from "zod";
import { typedText, wholeNumber } from "@/lib/base";
import { isZone } from "@/lib/engine/rules";
import { type Author, type Budget, recordEvent, type Tx } from "@/lib/platform/db";
import { forAdmin } from "@/lib/team/auth";
import { readValue, writeValue } from "@/lib/team/settings";
import { endOutdatedWarnings } from "./end-warnings";
import { DOLLAR, dollarsInput } from "./money";

export const CAPS = ["review", "overall"] as const;
export type Cap = (typeof CAPS)[number];

export const REVIEW_TIER = 3;

const MAX_CAP = 1_000_000;
const MAX_ESTIMATE = 1000;
const CENT = DOLLAR / 100;

const DEFAULTS: Budget = {
  reviewCap: 15 * DOLLAR,
  overallCap: 23 * DOLLAR,
  livePercent: 30,
  timeZone: machineZone(),
  planEstimate: 2 * CENT,
  verifyEstimate: 3 * CENT,
  reviewEstimate: 3 * CENT,
};

/** A field that is left out stays as it is. */
export const budgetInput = z
  .object({
    reviewCap: dollarsInput("The review cap", MAX_CAP),
    overallCap: dollarsInput("The overall cap", MAX_CAP),
    // A blank would be read as 0, which keeps nothing.
    livePercent: z.preprocess(
      (typed) => String(typed).trim() || NaN,
      wholeNumber("The share kept for live runs", 0, 100),
    ),
    timeZone: typedText("The time zone", 100).refine(
      isZone,
      "The time zone must be UTC or an IANA name, such as Europe/Berlin.",
    ),
    planEstimate: dollarsInput("The estimate for Plan", MAX_ESTIMATE),
    verifyEstimate: dollarsInput("The estimate for Verify", MAX_ESTIMATE),
    reviewEstimate: dollarsInput("The estimate for Review", MAX_ESTIMATE),
  })
  .partial();

export async function readBudget(tx: Tx): Promise<Budget> {
  return { ...DEFAULTS, ...(await readValue(tx, "budget")) };
}

/** The team's time zone. */
export async function readTimeZone(tx: Tx): Promise<string> {
  return (await readBudget(tx)).timeZone;
}

export const saveBudget = forAdmin(budgetInput, storeBudget);

export async function storeBudget(tx: Tx, by: Author, changes: Partial<Budget>): Promise<void> {
  const before = await readBudget(tx);
  const after = { ...before, ...changes };
  await writeValue(tx, "budget", after);
  await recordEvent(tx, { type: "budget.changed", data: { before, after }, by });
  await endOutdatedWarnings(tx, after);
}

/** An empty or unknown `TZ` leaves the machine with no zone that has a name. */
function machineZone(): string {
  const { timeZone = "" } = new Intl.DateTimeFormat().resolvedOptions();
  return isZone(timeZone) ? timeZone : "UTC";
}
