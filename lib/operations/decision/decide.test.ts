import fc from "fast-check";
import { expect, test } from "vitest";
import { decide, involvesPerson } from "./decide";

const PLAIN = {
  verdict: "allow",
  readOnly: false,
  mode: "autonomous",
  wasAsked: false,
  waiver: null,
  isResubmitted: false,
};
const RETRY = { position: 1, command: "rm a", message: "Like command 1." };

test.each([
  [{}, "ready"],
  [{ mode: "supervised" }, "mode"],
  [{ mode: "supervised", readOnly: true }, "ready"],
  [{ mode: "suggest", readOnly: true }, "mode"],
  [{ verdict: "ask" }, "guard"],
  [{ waiver: { file: null, line: 3 } }, "guard"],
  [{ verdict: "ask", retry: RETRY }, "retry"],
  [{ isResubmitted: true, readOnly: true }, "resubmitted"],
  [{ isFallback: true }, "guard"],
  [{ isFallback: true, readOnly: true }, "ready"],
  [{ doubt: "it read a log" }, "context"],
  [{ doubt: "it read a log", readOnly: true }, "ready"],
  [{ doubt: "it read a log", mode: "supervised" }, "mode"],
  [{ verdict: "ask", mode: "suggest", wasAsked: true }, "ready"],
  [{ wasAsked: true, outdated: "It has grown." }, "changed"],
])("%j leads to %s", (changes, expected) => {
  const { status, escalation } = decide({ ...PLAIN, ...changes });
  expect(escalation?.trigger ?? status).toBe(expected);
});

test("nothing outweighs a denial, and only an approval that holds clears what the guard asks about", () => {
  const maybe = (value) => fc.constantFrom(undefined, value);
  const situations = fc.record({
    verdict: fc.constantFrom("allow", "ask", "deny"),
    mode: fc.constantFrom("suggest", "supervised", "autonomous"),
    readOnly: fc.boolean(),
    wasAsked: fc.boolean(),
    isResubmitted: fc.boolean(),
    isFallback: fc.boolean(),
    outdated: maybe("It has grown."),
    doubt: maybe("it read a log"),
    retry: maybe(RETRY),
    waiver: maybe({ line: 3 }),
  });
  const holds = (situation) => {
    const { verdict, wasAsked, outdated } = situation;
    const { status } = decide(situation);
    expect(status === "denied").toBe(verdict === "deny");
    if (verdict !== "ask") return;
    expect(status === "ready").toBe(wasAsked && !outdated);
    expect(involvesPerson(situation)).toBe(true);
  };
  fc.assert(fc.property(situations, holds), { seed: 1, numRuns: 500 });
});
