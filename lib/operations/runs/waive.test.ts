import { appendFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withoutRule } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { previewCommand } from "@/lib/policy/assessment";
import { changeHost } from "@/lib/policy/hosts";
import { rulesInForce } from "@/lib/policy/rulebook";
import { openBelay } from "@/lib/testing/belay";
import { waiveRule } from "./waive";
import { waivableRule } from "./waivers";

const TODAYS_LOG = "var/log/app/app.log";
const reason = "It is filling the disk.";

async function denied(command = `rm ${TODAYS_LOG}`) {
  const belay = await openBelay();
  const [step] = (await belay.ended(await belay.command(command))).steps;
  expect(step.status).toBe("denied");
  return {
    ...belay,
    waive: (actor = belay.admin) => waiveRule(belay.ctx, actor, { stepId: step.id, reason }),
  };
}

test("a waiver lifts one rule for one command, on record, and a person still approves", async () => {
  const belay = await denied();
  await changeHost(belay.ctx, belay.admin, { hostId: belay.practice.id, mode: "autonomous" });
  const runId = await belay.waive();
  expect((await belay.pendingApproval(runId)).risk).toBeGreaterThanOrEqual(50);
  await belay.approve(runId);

  const run = await belay.ended(runId);
  expect(run).toMatchObject({
    status: "finished",
    waiver: { statement: "- keep: var/log", reason },
  });
  expect(run.trace.map(({ detail }) => detail)).toContain(
    `admin waived line ${run.waiver.line}: ${reason}`,
  );
  expect(existsSync(join(belay.practice.cwd, TODAYS_LOG))).toBe(false);
  expect((await belay.ended(await belay.command("rm -r var/log"))).status).toBe("stopped");
});

test("a denial is waived once, and points to the run that came of it", async () => {
  const belay = await denied();
  const results = await Promise.allSettled([belay.waive(), belay.waive()]);
  expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    "It was already waived, as run 2.",
  ]);
  expect((await belay.ended(1)).steps).toMatchObject([{ replacement: { runId: 2 } }]);
  expect(await belay.ctx.db.run.count()).toBe(2);
});

test("an approver may waive only where the host allows it", async () => {
  const { ctx, admin, practice, addUser, waive } = await denied();
  const approver = await addUser("approver");
  await expect(waive(approver)).rejects.toThrow("only an admin");
  await changeHost(ctx, admin, { hostId: practice.id, mode: "supervised", approversWaive: "true" });
  expect(await waive(approver)).toBe(2);
});

test.each([
  ["two rules", `rm ${TODAYS_LOG} var/db/orders.db`],
  ["the rule file", "rm AGENTS.md"],
  ["the fence", `rm ${TODAYS_LOG}; touch ../outside`],
])("a denial for %s cannot be waived", async (_, command) => {
  const { ctx, waive } = await denied(command);
  await expect(waive()).rejects.toThrow("other grounds");
  expect(await ctx.db.run.count()).toBe(1);
});

test("a waiver lapses when the rule file changes", async () => {
  const belay = await denied();
  const runId = await belay.waive();
  await belay.pendingApproval(runId);
  appendFileSync(belay.practice.rulesFile, "\nMore.\n");
  await rulesInForce(belay.ctx, belay.practice);
  expect(await belay.ended(runId)).toMatchObject({ waiver: null, steps: [{ status: "denied" }] });
});

test("ruin cannot be waived, even where a rule denies it too", async () => {
  const { ctx, admin, addHost } = await openBelay();
  const host = await addHost("```belay\n- protect: /etc\n```\n");
  const assessment = await previewCommand(ctx, admin, { hostId: host.id, command: "rm -rf /etc" });
  expect(assessment.labels).toEqual(expect.arrayContaining(["ruin", "breaks-rule"]));
  expect(waivableRule(assessment)).toBeNull();
});

test("waiving a statement's age leaves its count in force", async () => {
  const belay = await openBelay();
  const host = await belay.addHost(
    "```belay\n- keep: host\n  newer_than: 7d\n  at_least: 1\n```\n",
  );
  for (const name of ["a", "b"]) writeFileSync(join(host.cwd, name), name);
  const [step] = (await belay.ended(await belay.command("rm a", host.id))).steps;
  const runId = await waiveRule(belay.ctx, belay.admin, { stepId: step.id, reason });
  await belay.pendingApproval(runId);
  rmSync(join(host.cwd, "b"));
  await belay.approve(runId);
  expect((await belay.ended(runId)).steps).toMatchObject([{ status: "denied" }]);
});

test("a waiver lifts its line in one file, and not the same line of another", async () => {
  const belay = await openBelay();
  const host = await belay.addHost();
  const block = (name) => `\`\`\`belay\n- protect: host/${name}\n\`\`\`\n`;
  const imported = join(host.cwd, "../more.md");
  writeFileSync(imported, block("b"));
  writeFileSync(host.rulesFile, `${block("a")}\n@more.md\n`);
  for (const name of ["a", "b"]) writeFileSync(join(host.cwd, name), name);
  const waive = async (command) => {
    const [step] = (await belay.ended(await belay.command(command, host.id))).steps;
    return waiveRule(belay.ctx, belay.admin, { stepId: step.id, reason });
  };

  await expect(waive("rm a b")).rejects.toThrow("other grounds");
  const { why } = await belay.pendingApproval(await waive("rm b"));
  expect(why).toContain("line 2 of more.md");
});

test.each([
  ["in one sentence", "Never run `rm -rf` or `rm -fr`."],
  ["in two sections", "## A\nNever run `rm -rf`.\n## B\nDo not run `rm -r --force`."],
  ["in prose and a block", "Never run `rm -rf`.\n\n```belay\n- forbid: rm -f -R\n```"],
  ["in two statements", "```belay\n- protect: host/a\n- protect: ./host/a/\n```"],
])("one waiver lifts a ban that is said twice %s", async (_, rules) => {
  const belay = await openBelay();
  const host = await belay.addHost(rules);
  writeFileSync(join(host.cwd, "a"), "a");
  const [step] = (await belay.ended(await belay.command("rm -rf a", host.id))).steps;
  const runId = await waiveRule(belay.ctx, belay.admin, { stepId: step.id, reason });
  expect((await belay.pendingApproval(runId)).why).toContain("was waived");
});

test("a waiver leaves the wider, the narrower and the other rules of its line", () => {
  const rules = parseRules(
    "Never run `rm -rf`, `rm -r`, `rm -rfv`, `rm -fr` or `cp -rf`.\n\nAsk before `rm -rf`.",
    "/ops/AGENTS.md",
  );
  expect(withoutRule(rules, 0).constraints.map((it) => `${it.kind} ${it.command}`)).toEqual([
    "forbid rm -r",
    "forbid rm -rfv",
    "forbid cp -rf",
    "confirm rm -rf",
  ]);
});
