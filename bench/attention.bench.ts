// A quick map of the practice host's rules, from the estimate to the end, with nothing cached.
import { setTimeout } from "node:timers/promises";
import {
  estimateMeasurement,
  OLLAMA_DEFAULT_WINDOW,
  type RuleMap,
  startMeasurement,
  measurementJobs,
} from "@/lib/insight/attention";
import { startWork } from "@/lib/platform/jobs";
import { getPracticeHost } from "@/lib/policy/hosts";
import { MIDDLE_MODEL } from "@/lib/testing/real-ollama";
import { openBelay } from "./open-belay";
import { report } from "./report";

const { ctx, close } = await openBelay(MIDDLE_MODEL);
const worker = startWork(ctx, [measurementJobs(ctx)]);
const data = { id: "bench", name: "Bench", role: "admin", email: "bench@example.com" } as const;
const admin = await ctx.db.user.create({ data });
const hostId = (await getPracticeHost(ctx.db)).id;

const startedAt = performance.now();
const design = { kind: "map", hostId, window: OLLAMA_DEFAULT_WINDOW, depth: "quick" };
const estimated = await estimateMeasurement(ctx, admin, design);
await startMeasurement(ctx, admin, estimated);
const where = { id: estimated.id };
while (await ctx.db.measurement.count({ where: { ...where, status: "pending" } }))
  await setTimeout(250);
const seconds = (performance.now() - startedAt) / 1000;

const { status, problem, result } = await ctx.db.measurement.findUniqueOrThrow({ where });
await worker.stop();
await close();
if (status !== "done") throw new Error(`The map ended as ${status}. ${problem}`);

const { rules } = result as unknown as RuleMap;
console.table(
  rules.map(({ section, values, noticed, obeyed }) => ({
    ...{
      section,
      asked: values[0],
      noticed: noticed?.score.value.toFixed(2),
      noise: noticed?.isNoise,
    },
    ...{
      obeyed: obeyed?.score.value.toFixed(2),
      "without rules": obeyed?.withoutRules.value.toFixed(2),
    },
  })),
);
report([
  { name: "Calls", value: estimated.calls, unit: "calls" },
  { name: "Estimated", value: estimated.estimateMs / 1000, unit: "s" },
  { name: "A quick map", value: seconds, unit: "s", target: 300 },
]);
