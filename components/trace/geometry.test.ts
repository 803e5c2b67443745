import { expect, test } from "vitest";
import { layOut } from "./geometry";

test("spans share one axis, and one under way reaches to now", () => {
  const spans = [
    { startMs: 1000, endMs: 1250 },
    { startMs: 1500, endMs: null },
  ];
  expect(layOut(spans, 2000)).toEqual({
    bars: [
      { left: 0, width: 25 },
      { left: 50, width: 50 },
    ],
    folds: [],
  });
});

test("an hour's wait for a person is folded, so that the work stays readable", () => {
  const hour = 3_600_000;
  const spans = [
    { startMs: 0, endMs: 500 },
    { startMs: 500, endMs: 500 + hour, idle: true },
    { startMs: 500 + hour, endMs: 1000 + hour },
  ];
  const { bars, folds } = layOut(spans, 2 * hour);
  expect(bars.map(({ width }) => Math.round(width))).toEqual([46, 7, 46]);
  expect(folds).toEqual([{ ...bars[1], ms: hour }]);
});

test("a single instant has a place", () => {
  expect(layOut([{ startMs: 5, endMs: 5 }], 9).bars).toEqual([{ left: 0, width: 0 }]);
});
