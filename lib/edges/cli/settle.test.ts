import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { settle } from "./settle";

const RULES =
  "# Regeln\r\n\r\n/logs bleibt sieben Tage.\r\n\r\n- /tmp ist groß.\r\n- /srv auch.\r\n";

function ruleFile() {
  const file = join(scratchFolder(), "AGENTS.md");
  writeFileSync(file, RULES);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  return { file, log, read: () => readFileSync(file, "utf8") };
}

it("marks remarks and adds a statement, and keeps the file's line ends", async () => {
  const { file, log, read } = ruleFile();
  await settle(file, ["5", "6"], { remark: true });
  expect(log).toHaveBeenLastCalledWith("Settled 2 passages. Still unsettled: 1.");
  await settle(file, ["3"], { statement: ["keep: /logs, newer_than: 7d"] });
  expect(log).toHaveBeenLastCalledWith("Settled 1 passage. Still unsettled: 0.");
  expect(read().split("\r\n").slice(2)).toEqual([
    ...[
      "/logs bleibt sieben Tage.",
      "",
      "```belay",
      "- keep: /logs",
      "  newer_than: 7d",
      "```",
      "",
    ],
    ...["- /tmp ist groß. <!-- belay: remark -->", "- /srv auch. <!-- belay: remark -->", ""],
  ]);
});

it.each([
  [["3"], {}, "Give --remark"],
  [["3", "5"], { statement: ["protect: /logs"] }, "Give --remark"],
  [["3", "1"], { remark: true }, "No unsettled passage is on line 1"],
  [["3"], { statement: ["protekt: /logs"] }, '"protekt" is not a statement'],
])("refuses %j %j, and changes nothing", async (lines, options, message) => {
  const { file, read } = ruleFile();
  await expect(settle(file, lines, options)).rejects.toThrow(message);
  expect(read()).toBe(RULES);
});
