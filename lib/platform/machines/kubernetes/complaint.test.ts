import { expect, test } from "vitest";
import { explainComplaint } from "./complaint";

test.each([
  [
    "Warning: Immediate deletion does not wait\nerror: no name was given\n",
    "error: no name was given",
  ],
  [
    "Error in configuration: context was not found for specified context: prod",
    "the kubeconfig has no context prod",
  ],
  ["timeout: failed to run command 'kubectl': No such file or directory", "kubectl is not on PATH"],
  [
    'The Pod "a" is invalid: spec.env: Invalid value: "hunter2"',
    'The Pod "a" is invalid: spec.env: Invalid value …',
  ],
  ['error: cannot patch {"data":{"key":"hunter2"}}', "error: cannot patch …"],
  ["", "kubectl gave no reason"],
])("%j is told as its cause, without what it quotes", (complaint, cause) => {
  expect(explainComplaint(complaint, "prod", false)).toBe(cause);
});

test("of a Secret, only a message that is known to hold just names is told", () => {
  const missing = 'Error from server (NotFound): secrets "db" not found';
  expect(explainComplaint(missing, "prod", true)).toBe(missing);
  expect(explainComplaint("Error from server (Forbidden): hunter2 is too weak", "prod", true)).toBe(
    "Error from server (Forbidden). The message is left out, as it may quote a Secret",
  );
});
