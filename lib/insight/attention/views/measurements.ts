import type { Measurement, MeasurementKind, Tx } from "@/lib/platform/db";
import { readBudget } from "@/lib/team/spend";
import { type Designs, designOf } from "../jobs/design";
import { isModelWanted } from "../jobs/replies";
import {
  type Regression,
  regressionsOf,
  resultOf,
  type Results,
  type TailReview,
  tailReviewOf,
} from "../results";

const LISTED = 8;

type Typed = "design" | "result" | "regressions" | "tailReview";

export interface MeasurementView<Kind extends MeasurementKind = MeasurementKind> extends Omit<
  Measurement,
  Typed
> {
  design: Designs[Kind];
  result: Results[Kind] | null;
  regressions: Regression[] | null;
  tailReview: TailReview | null;
  versionNumber: number | null;
  /** For the calls that are left, in nano-dollars. */
  estimatedCost: number;
  isGivingWay: boolean;
  /** The newest of its kind, to choose among. */
  others: Pick<Measurement, "id" | "model" | "createdAt">[];
}

/** The one with this id, or else the newest. */
export async function viewMeasurement<Kind extends MeasurementKind>(
  tx: Tx,
  where: { hostId: number; kind: Kind; stepId?: number },
  id?: number,
): Promise<MeasurementView<Kind> | null> {
  const orderBy = { id: "desc" } as const;
  const select = { id: true, model: true, createdAt: true };
  const others = await tx.measurement.findMany({ where, orderBy, select, take: LISTED });
  const isValid = id !== undefined && id > 0 && id < 2 ** 31;
  const row =
    (isValid && (await tx.measurement.findFirst({ where: { ...where, id } }))) ||
    (await tx.measurement.findFirst({ where, orderBy }));
  if (!row) return null;

  const version = await tx.ruleVersion.findFirst({
    where: { id: row.versionId ?? 0 },
    select: { number: true },
  });
  return {
    ...row,
    design: designOf(row, where.kind),
    result: row.result === null ? null : resultOf(row, where.kind),
    regressions: regressionsOf(row),
    tailReview: tailReviewOf(row),
    others,
    versionNumber: version?.number ?? null,
    estimatedCost: ((row.calls - row.callsDone) * (await readBudget(tx)).planEstimate) / 1000,
    isGivingWay: row.status === "pending" && (await isModelWanted(tx)),
  };
}
