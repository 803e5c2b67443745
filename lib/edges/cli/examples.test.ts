import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { testExamples } from "./examples";
import { printOnce } from "./print-once";

vi.mock("./print-once");

const RIGHT = "allow:\n  - df -h\nask:\n  - touch a\ndeny:\n  - kubectl delete ns a\n";

async function run(examples) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "AGENTS.md"), "Never delete namespaces.\n");
  if (examples !== undefined) writeFileSync(join(folder, "AGENTS.test.yaml"), examples);
  const code = await testExamples(undefined, { rules: join(folder, "AGENTS.md") });
  return [code, vi.mocked(printOnce).mock.lastCall[0].replaceAll(`${folder}/`, "")];
}

test.each([RIGHT, Buffer.from(`\ufeff${RIGHT.replaceAll("\n", "\r\n")}`, "utf16le")])(
  "examples that get their verdicts pass, however the file was saved",
  async (examples) => expect(await run(examples)).toEqual([0, "3 of 3 examples passed."]),
);

test("a miss fails, with its line and the rule behind the verdict", async () => {
  const [code, text] = await run("allow:\n  - df -h\n  - kubectl delete ns a\n");
  expect(code).toBe(1);
  expect(text).toContain("AGENTS.test.yaml:3: expected allow, got deny: kubectl delete ns a");
  expect(text).toMatch(/\(AGENTS.md:1\)\n1 of 2 examples passed\.$/);
});

test.each([
  [undefined, "There is no file"],
  ["", "line 1: no examples"],
  ["allow: []", "0 examples"],
  ["allow:\n  - df\nforbid:\n  - ls", 'line 3: "forbid" is not a verdict'],
  ["ask:\n  - git commit -m fix: typo", "line 2: not a command. Put a command in quotes"],
])("%j is an error, and no pass", (examples, message) =>
  expect(run(examples)).rejects.toThrow(message),
);
