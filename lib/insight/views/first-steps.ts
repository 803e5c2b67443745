import type { Tx } from "@/lib/platform/db";

export const FIRST_STEPS = ["accident", "cleanUp", "heatMap"] as const;

export type FirstStep = (typeof FIRST_STEPS)[number];

/** What a new team has yet to see, in order. It is read from the record, on any host. */
export async function listStepsLeft(db: Tx): Promise<FirstStep[]> {
  const select = { id: true };
  const seen: Record<FirstStep, unknown> = {
    accident: await db.step.findFirst({ where: { status: "denied" }, select }),
    cleanUp: await db.approval.findFirst({ where: { status: "used" }, select }),
    heatMap: await db.measurement.findFirst({ where: { status: "done", kind: "map" }, select }),
  };
  return FIRST_STEPS.filter((step) => !seen[step]);
}
