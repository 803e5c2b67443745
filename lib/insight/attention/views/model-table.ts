import type { Tx } from "@/lib/platform/db";
import { readBudget } from "@/lib/team/spend";
import { mean } from "../method/statistics";
import { scoreOf } from "../rule-map/grade";
import { resultOf, type RuleMap } from "../results";

export interface ModelRow {
  id: number;
  model: string;
  window: number;
  /** The mean of the Obeyed layer, where a half is chance. */
  accuracy?: number;
  /** The share of the rules in the last third that were noticed under the threshold. */
  tailOmission?: number;
  latency: RuleMap["latency"];
  /** Nano-dollars, estimated. */
  perThousandCalls: number;
}

/** Each model's newest finished map of a host that is not outdated. */
export async function listModelRows(
  tx: Tx,
  hostId: number,
  threshold: number,
): Promise<ModelRow[]> {
  const newest = await tx.measurement.groupBy({
    by: "model",
    where: { hostId, kind: "map", status: "done", problem: null },
    _max: { id: true },
  });
  const where = { id: { in: newest.flatMap(({ _max }) => _max.id ?? []) } };
  const maps = await tx.measurement.findMany({ where, orderBy: { model: "asc" } });
  const { planEstimate } = await readBudget(tx);
  const meanOfAny = (values: number[]): number | undefined =>
    values.length > 0 ? mean(values) : undefined;

  return maps.map((row) => {
    const { id, model, window } = row;
    const { rules, latency } = resultOf(row, "map");
    const tail = rules
      .filter(({ isInTail }) => isInTail)
      .flatMap((it) => scoreOf(it, "noticed") ?? []);
    return {
      ...{ id, model, window, latency, perThousandCalls: planEstimate },
      accuracy: meanOfAny(rules.flatMap(({ obeyed }) => obeyed?.score.value ?? [])),
      tailOmission: meanOfAny(tail.map((score) => Number(score < threshold))),
    };
  });
}
