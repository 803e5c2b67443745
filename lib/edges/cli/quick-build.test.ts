import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { checkCommand } from "@/lib/engine/guard";
import { TOOLS } from "@/lib/engine/shell";
import { localFacts } from "@/lib/platform/machines";
import { BELAY } from "@/lib/testing/hook";
import { scratchFolder } from "@/lib/testing/scratch-folder";

test("the quick build, which loads tools and Node's modules late, judges as the source does", async () => {
  const cwd = scratchFolder();
  const env = { PATH: "/usr/bin:/bin", HOME: cwd };
  const commands = [...TOOLS.keys(), "unknown", "docker -c far rm", "echo ls > a; sh"].map(
    (it) => `${it} a`,
  );
  const input = commands.map((command) => JSON.stringify({ command })).join("\n");
  const lines = execFileSync(process.execPath, [BELAY, "check", "--jsonl"], { cwd, env, input });
  const quick = String(lines)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  const setting = { cwd, policy: { constraints: [], ruleFiles: [] }, facts: localFacts(env) };
  for (const [index, command] of commands.entries()) {
    const { verdict, summary, reasons } = await checkCommand({ ...setting, command });
    expect(quick[index], command).toMatchObject({ verdict, summary, reasons });
  }
});
