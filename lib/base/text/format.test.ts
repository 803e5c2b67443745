import { expect, test } from "vitest";
import { formatBytes, formatDuration, plural } from "./format";

test.each([
  [0, "0 B"],
  [999, "999 B"],
  [999_999, "1 MB"],
  [41_260_000, "41.3 MB"],
  [-400_400_000, "-400 MB"],
])("%d bytes read as %s", (bytes, text) => expect(formatBytes(bytes)).toBe(text));

test.each([
  [12, "12 ms"],
  [2_450, "2.5 s"],
  [75_000, "75 s"],
  [600_000, "10 min"],
  [7 * 86_400_000, "7 days"],
])("%d ms read as %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test("counts agree with their noun", () => {
  expect([plural(1, "file"), plural(1200, "file")]).toEqual(["1 file", "1,200 files"]);
});
