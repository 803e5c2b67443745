import { expect, test } from "vitest";
import { atOnce } from "@/lib/base";
import { findGrowth, toCovered } from "./coverage";

const growthOf = (covered, affected) => atOnce(findGrowth(covered, affected));

const file = (changes) => ({
  path: "/log",
  change: "delete",
  bytes: 40e9,
  modifiedMs: 1000,
  inode: 7,
  ...changes,
});

test.each([
  ["grew by a quarter and 1 MB", { bytes: 50e9 + 1e6, modifiedMs: 2000 }, undefined],
  ["grew further", { bytes: 50e9 + 1e6 + 1 }, expect.stringContaining("grown by 10 GB")],
  ["is another file", { inode: 8 }, "/log has been replaced or rewritten"],
  ["shrank", { bytes: 1 }, "/log has been replaced or rewritten"],
  ["got older", { modifiedMs: 1 }, "/log has been replaced or rewritten"],
])("a file that %s", (_, changes, expected) => {
  expect(growthOf([toCovered(file({}))], [file(changes)])).toEqual(expected);
});

test("small files share the 1 MB, and a large one lends them nothing", () => {
  const files = (bytes) => [file({}), file({ path: "/a", bytes }), file({ path: "/b", bytes })];
  const covered = files(0).map(toCovered);
  expect(growthOf(covered, files(500_000))).toBeUndefined();
  expect(growthOf(covered, files(600_000))).toContain("grown by 1.2 MB");
});

test("growth counts only where contents are lost", () => {
  const moved = (bytes) => file({ change: "move", bytes });
  expect(growthOf([toCovered(moved(0))], [moved(1e9)])).toBeUndefined();
});

test("a file that was not shown is not covered", () => {
  expect(growthOf([toCovered(file({ path: "/other" }))], [file({})])).toContain("1 more file");
});
