import { expect, it } from "vitest";
import { safeSchema } from "./schema";

it("drops patterns and huge limits at any depth", () => {
  const items = {
    anyOf: [
      { pattern: "\\d", maxLength: 2001 },
      { minimum: 0, maximum: 2 ** 53 },
    ],
  };
  expect(safeSchema({ items, maxItems: 5 })).toEqual({
    items: { anyOf: [{}, { minimum: 0 }] },
    maxItems: 5,
  });
});

it("keeps fields and values that merely share a keyword's name", () => {
  const schema = { properties: { pattern: { maxLength: 2000 }, enum: { const: { format: 1 } } } };
  expect(safeSchema(schema)).toEqual(schema);
});

it("refuses a choice with no options", () => {
  expect(() => safeSchema({ properties: { rule: { enum: [] } } })).toThrow(/no options/);
});
