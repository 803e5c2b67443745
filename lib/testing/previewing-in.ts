// Previews a command in a scratch folder as an agent's hook does, with no server.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkCommand } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { maskCommand } from "@/lib/engine/secrets";
import { localFacts } from "@/lib/platform/machines";
import { askPreviews, type Previews, storedPreviews } from "@/lib/policy/previews";
import { block } from "./guard";
import { scratchFolder } from "./scratch-folder";

export function previewingIn(files: Record<string, string> = {}, ...statements: string[]) {
  const folder = scratchFolder();
  const cwd = join(folder, "srv");
  const at = (name: string) => join(cwd, name);
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  }
  const env = { PATH: "/usr/bin:/bin", HOME: folder, LC_ALL: "C.UTF-8" };
  const { constraints } = parseRules(block(...statements), at("AGENTS.md"));
  const host = { kind: "local", cwd, maySudo: false, address: null, hostKey: null } as const;
  const settingOf = (command: string) => {
    const policy = { constraints, ruleFiles: [] };
    return { command, cwd, policy, facts: localFacts(env), isRunByBelay: true };
  };
  const check = (command: string) => checkCommand(settingOf(command));

  async function preview(command: string, earlier?: Previews) {
    const setting = async () => settingOf(command);
    const request = { config: { dataDir: folder }, host, check, setting };
    const { assessment, previews } = await askPreviews(
      { ...request, assessment: await check(command) },
      {
        ...{ secrets: maskCommand(command).secrets, depth: "all", earlier },
        checkAgain: (foreseen) => checkCommand({ ...settingOf(command), foreseen }),
      },
    );
    if (previews.previewFailure) throw new Error(previews.previewFailure);
    return { ...assessment, ...storedPreviews.parse(previews) };
  }

  const run = (command: string) =>
    spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8", input: "" }).stdout.trim();
  return { folder, cwd, at, check, preview, run };
}
