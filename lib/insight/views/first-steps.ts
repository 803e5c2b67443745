import type { Context } from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";
import { SCRIPT_COMMAND } from "@/lib/platform/machines";

export const FIRST_STEPS = ["accident", "script", "cleanUp", "heatMap"] as const;

export type FirstStep = (typeof FIRST_STEPS)[number];

export interface Progress {
  /** What a new team has yet to see, and can, in order. */
  left: FirstStep[];
  /** Why a step cannot be taken on this machine. It does not hold up the others. */
  obstacles: Partial<Record<FirstStep, string>>;
}

/** It is read from the record, on any host. */
export async function readProgress({ db, practice, models }: Context): Promise<Progress> {
  const select = { id: true };
  const denied = (command: Prisma.StepWhereInput["command"]): Promise<unknown> =>
    db.step.findFirst({ where: { status: "denied", command }, select });
  const seen: Record<FirstStep, unknown> = {
    accident: await denied({ not: SCRIPT_COMMAND }),
    script: await denied(SCRIPT_COMMAND),
    cleanUp: await db.approval.findFirst({ where: { status: "used" }, select }),
    heatMap: await db.measurement.findFirst({ where: { status: "done", kind: "map" }, select }),
  };
  const unseen = FIRST_STEPS.filter((step) => !seen[step]);
  // Where nothing is rehearsed the script is denied too, as unknown, and that has shown nothing.
  const noRehearsal = unseen.length > 0 ? await practice.whyNoRehearsal() : undefined;
  const obstacles: Progress["obstacles"] = {
    script: noRehearsal && `${noRehearsal} \`belay doctor\` says what a rehearsal needs.`,
    heatMap: models.status().state === "off" ? "It needs a model, and Belay has none." : undefined,
  };
  return { left: unseen.filter((step) => !obstacles[step]), obstacles };
}
