import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { lint } from "./lint";
import { printOnce } from "./print-once";

vi.mock("./print-once");

async function run(content, options = { json: true }) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "AGENTS.md"), content);
  const code = await lint(folder, options);
  const [text] = vi.mocked(printOnce).mock.lastCall;
  return { code, text, ...(options.json && JSON.parse(text.replaceAll(folder, ""))) };
}

it("passes with warnings, and says how tokens were counted", async () => {
  const { code, text } = await run("Run `rm -rf /srv/old`.", { json: false });
  expect(code).toBe(0);
  expect(text).toMatch(/AGENTS\.md:1: warning: .* \[unmarked-danger\]\n {2}Put !DANGER/);
  expect(text).toMatch(/\n3 warnings\. \d+ tokens at most: .* upper bound\.$/);
});

it.each([
  ["# A\n\n```belay\n- keep: /x\n```", "invalid", 4],
  ["# A\n\n@AGENTS.md", "invalid", 3],
  ["# A\n\n@gone.md", "skipped-import", 3],
  ["Never run `git stash`.\n\n# Saving\n\n```sh\ngit stash\n```", "example-breaks-rule", 6],
])("fails on %j", async (content, check, line) => {
  const { code, findings } = await run(content);
  expect(code).toBe(1);
  expect(findings.filter(({ severity }) => severity === "error")).toMatchObject([
    { check, line, file: "/AGENTS.md", fix: expect.stringMatching(/^[A-Z].*\.$/) },
  ]);
});

it("gives the same answer for a file saved as UTF-16 with CRLF", async () => {
  const text = "# 规则\n\n定期清理旧日志。\n";
  const clean = await run(text);
  const saved = await run(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect(clean.findings).toContainEqual(
    expect.objectContaining({ check: "vague-wording", line: 3 }),
  );
  expect([saved.findings, saved.tokens]).toEqual([clean.findings, clean.tokens]);
});

it("lists unsettled passages first, and all of those that suspend a permission", async () => {
  const items = [..."abcdefg"].map((it) => `- /srv/${it} bleibt.\n`).join("");
  const permission = "```belay\n- allow_delete: /srv\n```";
  const { code, findings } = await run(`/opt auch.\n\n# Mehr\n${items}\n# Rest\n${permission}`);
  const first = findings
    .slice(0, 8)
    .map(({ check, severity, line }) => `${check} ${severity} ${line}`);
  expect(first).toEqual([
    ...[4, 5, 6, 7, 8, 9, 10].map((it) => `unsettled warning ${it}`),
    "unsettled note 1",
  ]);
  expect([code, findings[0].message]).toEqual([
    0,
    expect.stringContaining("No permission applies to /srv/a"),
  ]);
});

it("takes a missing file for a wrong call", async () => {
  await expect(lint(join(scratchFolder(), "no.md"), {})).rejects.toThrow(/does not exist/);
});

it("leads with what is enforced, and ends with token position", async () => {
  const filler = "The shop sells many things to many people.\n\n".repeat(40);
  const content = `${filler}Never run \`git stash\`.\n\n${filler}Reloading nginx is fine.\n`;
  const { enforcement, findings } = await run(content);
  expect(enforcement).toMatchObject({ constraints: 1, enforced: 1 });
  expect(findings[0].check).toBe("unstated-permission");
  expect(findings.at(-1).check).toMatch(/buried-critical|file-too-long/);
  expect((await run(content, {})).text).toMatch(/^The guard enforces 1 constraint\. /);
});
