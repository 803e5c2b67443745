import { expect, it } from "vitest";
import { scratchRepository } from "@/lib/testing/git";
import { block } from "@/lib/testing/guard";

const TO_TOP = 'cd "$(git rev-parse --show-toplevel)"';

it.each([
  ["allow", `cd tmp && ${TO_TOP} && cat tmp/one`],
  ["deny", `cd tmp && ${TO_TOP} && rm -r var/db`],
  ["ask", `cd tmp && git init && ${TO_TOP} && rm -r var/db`],
])("%s: %s", async (expected, command) => {
  const { verdict, why } = await scratchRepository(block("protect: var/db")).check(command);
  expect(verdict, why).toBe(expected);
});
