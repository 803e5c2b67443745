import { expect, it } from "vitest";
import { SPAN, spanMs } from "./retention";

const UNITS = { "d|days": SPAN.day, h: SPAN.hour };

it("adds up the parts of a span", () => {
  expect(spanMs("2days 12h", UNITS)).toBe(2.5 * SPAN.day);
});

it.each([undefined, "", "2", "2w", "2d-1h"])("promises nothing for %j", (text) => {
  expect(spanMs(text, UNITS)).toBeUndefined();
});
