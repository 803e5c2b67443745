import { expect, test } from "vitest";
import { attentionOf } from "./attention";

const read = (attention: object) =>
  attentionOf({
    "general.architecture": "m",
    "m.context_length": 8192,
    "m.vision.attention.head_count": 16,
    ...Object.fromEntries(Object.entries(attention).map(([key, it]) => [`m.attention.${key}`, it])),
  });

test.each([
  [{ head_count: 32 }, "multi-head"],
  [{ head_count: 32, head_count_kv: 32 }, "multi-head"],
  [{ head_count: 9, head_count_kv: 3 }, "grouped-query"],
  [{ head_count: 32, head_count_kv: [0, 0, 8, 0] }, "grouped-query"],
  [{ head_count: 8, head_count_kv: 1 }, "multi-query"],
  [{ head_count: 16, head_count_kv: 1, kv_lora_rank: 512 }, "latent"],
  [{ head_count: 0 }, undefined],
  [{}, undefined],
])("%j is %s", (attention, kind) => {
  expect(read(attention)?.kind).toBe(kind);
});

test("a sliding window counts only if it is shorter than the context", () => {
  const windows = [512, 0, 262_144].map((it) => read({ head_count: 4, sliding_window: it }));
  expect(windows.map((it) => it?.slidingWindow)).toEqual([512, undefined, undefined]);
});
