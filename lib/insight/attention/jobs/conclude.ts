// What follows a map: the comparison with the last one, and each month Review's reading of the tail.
import { readTail } from "@/lib/agents/advisers";
import { openReviewer } from "@/lib/agents/tiers";
import { isBelayError, plural } from "@/lib/base";
import { maskRules } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { type Measurement, type Prisma, recordEvent, type Tx } from "@/lib/platform/db";
import { notify } from "@/lib/team/notifications";
import { metered } from "@/lib/team/spend";
import { resultOf, type TailReview } from "../results";
import { findRegressions } from "../rule-map/grade";
import { readAttentionSettings } from "../settings";
import { openRules } from "../stored-rules";
import { designOf, type MapDesign } from "./design";

const MAPS_SEARCHED = 50;
const SECTIONS_NAMED = 10;

/** The newest finished map of a host whose design passes the test. */
export async function findLastMap(
  tx: Tx,
  where: Pick<Prisma.MeasurementWhereInput, "hostId" | "id">,
  test: (design: MapDesign, model: string) => boolean,
): Promise<(Omit<Measurement, "design" | "result"> & { design: MapDesign }) | undefined> {
  const maps = await tx.measurement.findMany({
    where: { ...where, kind: "map", status: "done" },
    omit: { result: true },
    orderBy: { id: "desc" },
    take: MAPS_SEARCHED,
  });
  return maps
    .map((it) => ({ ...it, design: designOf(it, "map") }))
    .find((it) => test(it.design, it.model));
}

export async function reportRegressions(tx: Tx, id: number): Promise<void> {
  const later = await tx.measurement.findUniqueOrThrow({ where: { id }, include: { host: true } });
  const { hostId, host } = later;
  const { model, window, depth } = designOf(later, "map");
  const isAlike = (it: MapDesign, name: string): boolean =>
    (it.model === model || name === later.model) && it.window === window && it.depth === depth;
  const last = await findLastMap(tx, { hostId, id: { lt: id } }, isAlike);
  // A rate of samples and a share of surprise are not on one scale, nor is an outdated map.
  if (last?.method !== later.method || last.problem) return;

  const earlier = await tx.measurement.findUniqueOrThrow({ where: { id: last.id } });
  const { threshold } = await readAttentionSettings(tx);
  const regressions = findRegressions(resultOf(earlier, "map"), resultOf(later, "map"), threshold);
  await tx.measurement.update({ where: { id }, data: { regressions } });
  if (regressions.length === 0) return;

  const rules = new Set(regressions.map(({ key }) => key)).size;
  const sections = [...new Set(regressions.map(({ section }) => section))].slice(0, SECTIONS_NAMED);
  await recordEvent(tx, {
    type: "attention.regressed",
    data: { measurementId: id, hostId, sections },
  });
  await notify(tx, {
    type: "attention.regressed",
    summary: `${later.model} does worse on ${plural(rules, "rule")} of ${host.name}`,
    details: [sections.join("; ")],
    path: `/attention?host=${hostId}&id=${id}`,
    data: { host: host.name, model: later.model, rules },
  });
}

/** A reading that was not made says why, and never passes for "nothing at risk". */
export async function reviewTail(
  ctx: Context,
  { hostId, versionId }: Measurement,
  signal: AbortSignal,
): Promise<TailReview> {
  try {
    const reviewer = await openReviewer(ctx, signal);
    if (!reviewer) return { problem: "No model is chosen for Review." };
    const why = { tier: 3, purpose: "evaluation", taskType: "tail review", hostId } as const;
    const model = metered(ctx, why, reviewer);
    const { documents } = maskRules(await openRules(ctx, versionId));
    const reading = await readTail(model, documents, signal);
    return "problem" in reading ? reading : { model: model.name, atRisk: reading.answer };
  } catch (error) {
    if (signal.aborted || !isBelayError(error)) throw error;
    return { problem: error.message };
  }
}
