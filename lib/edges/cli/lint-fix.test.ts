import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test, vi } from "vitest";
import { parseRules, toStatement } from "@/lib/engine/rules";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { fix } from "./lint-fix";

const RULES =
  "# Rules\r\n\r\n- Reloading nginx is fine.\r\n- You may run `make docs`.\r\n\r\n# Logs\r\n\r\n/logs bleibt 7 Tage.\r\n";

async function answering(answers, rules = RULES) {
  const file = join(scratchFolder(), "AGENTS.md");
  writeFileSync(file, rules);
  vi.spyOn(console, "log").mockImplementation(() => {});
  vi.spyOn(process.stdout, "write").mockReturnValue(true);
  await fix(file, Readable.from([answers]));
  const text = readFileSync(file, "utf8");
  return { text, constraints: parseRules(text, file).constraints };
}

test("only what gets a yes is added, with the file's own line ends", async () => {
  const { text, constraints } = await answering("y\nno\nYes\n");
  expect(constraints.map(toStatement)).toEqual(
    expect.arrayContaining([
      "- allow: reload services\n  named: nginx",
      "- keep: /logs\n  newer_than: 7d",
    ]),
  );
  expect(text).not.toMatch(/allow_run|[^\r]\n/);
});

test("with nobody to answer, the file stays as it is", async () => {
  expect((await answering("")).text).toBe(RULES);
});

test("an accepted permission is not suspended by its own sentence, but still is by another", async () => {
  const kinds = async (rules) => (await answering("y\n", rules)).constraints.map((it) => it.kind);
  expect(await kinds("You may write in `home/`.\n")).toEqual(["allow_write"]);
  expect(await kinds("You may write in `home/`. Nur `home/a` nie.\n")).toContain("unsettled");
});
