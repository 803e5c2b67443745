import { expect, test } from "vitest";
import type { MappedRule } from "../results";
import { columnsOf, MOST_COLUMNS, tallyOf } from "./strip";

/** Rules with these scores for Noticed, and none for Obeyed. */
function rulesOf(scores: (number | undefined)[]): MappedRule[] {
  return scores.map((value, at) => ({
    ...{ key: `k${at}`, section: "S", file: "AGENTS.md", line: at + 1, endLine: at + 1 },
    ...{ isEnforced: false, wasSent: true, isInTail: false, values: [], pairs: [] },
    noticed:
      value === undefined
        ? undefined
        : { score: { value, low: value, high: value }, isNoise: false },
  }));
}

test.each([0, 1, 20, 21, 39, 200])("%i rules each stand in one column, in order", (count) => {
  const rules = rulesOf(Array(count).fill(1));
  const columns = columnsOf(rules, 0.7);
  expect(columns).toHaveLength(Math.min(count, MOST_COLUMNS));
  expect(columns.flatMap((it) => it.rules)).toEqual(rules);
  const sizes = columns.map((it) => it.rules.length);
  expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
});

test("a column shows its weakest rule, and no score where none was measured", () => {
  const scores = [0.9, 0.2, 0.5, undefined, 0.8, 0.95, undefined, undefined, undefined];
  const rules = rulesOf([...scores, ...Array(51).fill(1)]);
  rules[10]!.wasSent = false;
  const columns = columnsOf(rules, 0.7);
  expect(columns.slice(0, 4).map(({ noticed }) => noticed)).toEqual([
    { grade: "weak", score: 0.2 },
    { grade: "strong", score: 0.8 },
    { grade: "unmeasured" },
    { grade: "not_sent" },
  ]);
  expect(columns[0]!.obeyed).toEqual({ grade: "unmeasured" });
});

test("a tally counts a rule that was cut off, but not one that was never asked about", () => {
  const rules = rulesOf([0.9, 0.2, undefined, 1]);
  rules[3]!.wasSent = false;
  expect(tallyOf(rules, "noticed", 0.7)).toEqual({ passed: 1, scored: 3 });
  expect(tallyOf(rules, "obeyed", 0.7)).toEqual({ passed: 0, scored: 0 });
});
