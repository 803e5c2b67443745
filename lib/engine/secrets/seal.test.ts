import { expect, it } from "vitest";
import { BelayError } from "@/lib/base";
import { seal, unseal } from "./seal";

it.each(["", "mysql -phunter2", "é😀\n".repeat(1000)])("opens what it sealed (%#)", (text) => {
  expect(unseal(seal(text, "key"), "key")).toBe(text);
});

it("never seals the same text alike", () => {
  expect(seal("text", "key")).not.toBe(seal("text", "key"));
});

it("refuses another key, and an empty one", () => {
  expect(() => unseal(seal("text", "key"), "other")).toThrow(/secret key has changed/);
  expect(() => seal("text", "")).toThrow(BelayError);
});

it("refuses text that was changed or cut anywhere", () => {
  const sealed = seal("ls -l", "key");
  for (let at = 0; at < sealed.length; at += 1) {
    const changed = sealed.slice(0, at) + (sealed[at] === "A" ? "Q" : "A") + sealed.slice(at + 1);
    expect(() => unseal(changed, "key")).toThrow(BelayError);
    expect(() => unseal(sealed.slice(0, at), "key")).toThrow(BelayError);
  }
});
