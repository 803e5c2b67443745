// A quick map of the practice host's rules, from the estimate to the end, with nothing cached.
import { OLLAMA_DEFAULT_WINDOW, resultOf } from "@/lib/insight/attention";
import { MIDDLE_MODEL } from "@/lib/testing/real-ollama";
import { measure } from "./measure";
import { openBelay } from "./open-belay";
import { report } from "./report";

const { ctx, close } = await openBelay(MIDDLE_MODEL);
const startedAt = performance.now();
const design = { kind: "map", window: OLLAMA_DEFAULT_WINDOW, depth: "quick" };
const { estimated, ended } = await measure(ctx, design);
const seconds = (performance.now() - startedAt) / 1000;
await close();

const { rules } = resultOf(ended, "map");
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
