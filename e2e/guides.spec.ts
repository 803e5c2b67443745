// Runs the examples in each guide, in order, in one shell and one scratch folder. A block with a
// `title` is written to that file. A `console` block is run, and must print what it shows, where
// "…" stands for any text. An `sh` block needs something that a test lacks, and is not run.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "./support/fixtures";
import { BIN, runProgram, startServer } from "./support/server";

const PAGES = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));
const GUIDES = PAGES.filter((it) => !/^docs\/(reference\/|benchmarks|architecture)/.test(it));

/** Belay's own commands, and set-up that stays in the scratch folder. */
const HARMLESS = /^(belay |export BELAY_KEY=\$\(belay |(mkdir|touch|ls) \w[\w /]*[\w/.{},]*$)/;
const NEEDS_SERVER = /^belay (run|approvals|config (apply|export))/;
const END = "<<end of command>>";

const blocksOf = (page) =>
  new MarkdownIt().parse(readFileSync(page, "utf8"), {}).filter(({ type }) => type === "fence");

function stepsOf(page) {
  return blocksOf(page).flatMap(({ info, content }) => {
    const file = /title="([\w.]+)"/.exec(info)?.[1];
    if (file) return [{ script: `cat > ${file} <<'${END}'\n${content}${END}`, shown: "" }];
    if (info !== "console") return [];
    return content
      .split(/^\$ /m)
      .slice(1)
      .map((part) => {
        const [command, ...shown] = part.split("\n");
        expect(command).toMatch(HARMLESS);
        return { script: command, shown: shown.join("\n").trim() };
      });
  });
}

const patternOf = (shown) =>
  new RegExp(`^${shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("…", "[^]*")}$`);

for (const guide of GUIDES)
  test(`the examples in ${guide} print what it shows`, async ({ folder }) => {
    const steps = stepsOf(guide);
    const examples = steps.filter(({ script, shown }) => script.startsWith("belay ") && shown);
    expect(examples.length, "examples of belay with their output").toBeGreaterThan(0);

    const [cwd, HOME, bin] = ["shop", "home", "bin"].map((name) => join(folder, name));
    for (const path of [cwd, HOME, bin]) mkdirSync(path);
    writeFileSync(join(bin, "belay"), `#!/bin/sh\nexec node "${BIN}" "$@"\n`, { mode: 0o755 });
    const PATH = [bin, dirname(process.execPath), "/usr/bin", "/bin"].join(":");
    const env = { HOME, PATH, BELAY_DATA: "", BELAY_KEY: "" };

    const server = steps.some(({ script }) => NEEDS_SERVER.test(script))
      ? await startServer(["--port", "0", "--no-model"], env)
      : undefined;
    try {
      const script = steps.map((it) => `{ ${it.script}\n} 2>&1\necho "${END}"`).join("\n");
      const { stdout } = await runProgram("bash", ["-c", script], {
        cwd,
        env: { ...env, BELAY_URL: server?.url },
      });
      const printed = stdout.split(END);
      for (const [at, { script, shown }] of steps.entries())
        expect.soft(printed[at].trim(), script).toMatch(patternOf(shown));
    } finally {
      await server?.stop("SIGKILL");
    }
  });

test("the statements in the reference compile", async ({ folder }) => {
  const blocks = blocksOf("docs/reference/statements.md").filter(({ info }) => info === "yaml");
  expect(blocks.length).toBeGreaterThan(0);
  const rules = join(folder, "AGENTS.md");
  writeFileSync(rules, blocks.map(({ content }) => `\`\`\`belay\n${content}\`\`\`\n`).join("\n"));
  const { stdout } = await runProgram(process.execPath, [BIN, "lint", "--json", rules], {});
  expect(JSON.parse(stdout).findings.filter(({ check }) => check === "invalid")).toEqual([]);
});

test("the manual stays within its word limits", () => {
  const words = (pages) =>
    Number(execFileSync("wc", ["-w"], { input: pages.map((it) => readFileSync(it)).join("\n") }));
  expect(words(GUIDES), "the guides").toBeLessThan(8000);
  expect(words(["README.md", ...PAGES]), "the whole manual").toBeLessThanOrEqual(29_000);
});
