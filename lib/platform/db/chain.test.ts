import { expect, test } from "vitest";
import { canonicalJson, chainedFields, EMPTY_HEAD, hashEvent } from "./chain";

test("keys are sorted as text at every depth, and arrays keep their order", () => {
  const value = JSON.parse('{ "b": [2, 1.0, {"z": null, "a": "é\\n"}], "9": 1e21, "10": true }');
  expect(canonicalJson(value)).toBe('{"10":true,"9":1e+21,"b":[2,1,{"a":"é\\n","z":null}]}');
});

test("the example in the manual keeps its hash, whatever the time zone or other columns", () => {
  const row = {
    seq: 1,
    at: new Date("2026-01-02T11:04:05.006+08:00"),
    type: "pause.changed",
    data: { paused: true },
    actorKind: "person",
    userId: "u1",
    runId: null,
    stepId: null,
    later: "column",
  };
  // From sha256sum.
  expect(hashEvent(EMPTY_HEAD.hash, chainedFields(row))).toBe(
    "9d9485ab91e0c69864498b830b95afe2ec40aa2892ba775e349371e644f5b45b",
  );
});
