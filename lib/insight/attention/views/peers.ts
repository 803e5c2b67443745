// The measurements of other models that can stand beside the one on show.
import type { MeasurementKind, Tx } from "@/lib/platform/db";
import { resultOf, type Results } from "../results";
import type { MeasurementView } from "./measurements";

const MOST_OTHERS = 5;

export interface Peer<Kind extends MeasurementKind> extends Pick<
  MeasurementView,
  "id" | "hostId" | "model" | "window"
> {
  result: Results[Kind];
}

/**
 * The one on show, if it has a result, and each other model's newest that was finished on the same
 * rules by the same method. They are in order of name, so that choosing another moves none.
 */
export async function listPeers<Kind extends MeasurementKind>(
  tx: Tx,
  kind: Kind,
  shown: MeasurementView<Kind>,
): Promise<Peer<Kind>[]> {
  const { hostId, versionId, method, model, result } = shown;
  const alike = { kind, hostId, versionId, method, status: "done", problem: null } as const;
  const newest = await tx.measurement.groupBy({
    by: "model",
    where: { ...alike, ...(result && { model: { not: model } }) },
    _max: { id: true },
  });
  const others = await tx.measurement.findMany({
    where: { id: { in: newest.flatMap(({ _max }) => _max.id ?? []) } },
    orderBy: { id: "desc" },
    take: MOST_OTHERS,
  });
  return [
    ...(result ? [{ ...shown, result }] : []),
    ...others.map((row) => ({ ...row, result: resultOf(row, kind) })),
  ].sort((a, b) => a.model.localeCompare(b.model));
}
