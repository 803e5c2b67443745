import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { boundTokens } from "@/lib/base";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { pack } from "./pack";

afterEach(() => vi.restoreAllMocks());

const RULES = `## Database
!CRITICAL Never share the login, \`mysql://app:hunter2secret@db/shop\`.

## Logs
Send them with \`API_TOKEN=swordfish99secret ship\`.
`;

async function run(options, weights = "") {
  const folder = scratchFolder();
  writeFileSync(join(folder, "AGENTS.md"), RULES);
  writeFileSync(join(folder, "attention_weights.yaml"), weights);
  const out = vi.spyOn(process.stdout, "write").mockImplementation(() => true);
  const error = vi.spyOn(console, "error").mockImplementation(() => {});
  const code = await pack({ rules: folder, task: "ship logs", budget: "1,000", ...options });
  return { code, out: out.mock.calls.flat().join(""), error: error.mock.calls.flat().join("") };
}

it("prints a prompt that fits, with secrets masked", async () => {
  const { code, out } = await run({ json: true });
  const { prompt, tokens } = JSON.parse(out);
  expect(code).toBe(0);
  expect(tokens).toBe(boundTokens(prompt));
  expect(tokens).toBeLessThanOrEqual(1000);
  expect(prompt).toMatch(/Never share the login.*Send them with/s);
  expect(out).not.toMatch(/hunter2|swordfish/);
});

it("refuses with 1 when the critical rules do not fit", async () => {
  const error = expect.stringContaining("the budget is 20");
  expect(await run({ budget: "20" })).toEqual({ code: 1, out: "", error });
});

it("throws for a wrong call or a broken file, which is no refusal", async () => {
  for (const budget of ["0", "-5", "1.5", "many"]) {
    await expect(run({ budget })).rejects.toThrow("is not a budget");
  }
  await expect(run({ task: " " })).rejects.toThrow("The task is empty");
  await expect(run({}, "rules: lots")).rejects.toThrow("attention_weights.yaml, line 1");
});
