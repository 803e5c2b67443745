import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "@/lib/base";
import { startWork } from "@/lib/platform/jobs";
import { previewCommand } from "@/lib/policy/assessment";
import { openBelay } from "@/lib/testing/belay";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { diagnoseRules, listHostsWithVersions } from "./diagnose";
import { rulesInForce } from "./in-force";
import { ruleNotices } from "./notices";
import { createRulebook } from "./state";
import { onRulesInForce, watchRules } from "./watch";

const GOOD = stating("protect: host/a", "allow_delete: host/b");
const BROKEN = stating("protekt: host/a");

test("an edit applies at once and once, and the same text in another form is no edit", async () => {
  const { host, at, look, edit, verdict, events } = await openRulebook(GOOD);
  const first = await look();
  expect(await edit(`\ufeff${GOOD.replaceAll("\n", "\r\n")}`)).toBe(first);

  writeFileSync(at("AGENTS.md"), stating("protect: host"));
  const all = await Promise.all([look(), look(), look()]);
  expect(all.map(({ current }) => current.number)).toEqual([2, 2, 2]);
  expect(await verdict("rm b")).toBe("deny");
  expect(await events()).toEqual(["version_recorded", "version_recorded"]);
  expect(first.rules.version).toBe(sha256(`${host.rulesFile}\n${GOOD}`));
});

test("a broken edit falls back through a restart, holds every change, and heals", async () => {
  const belay = await openRulebook(GOOD, "autonomous");
  const { ctx, host, at, edit, look, command } = belay;
  rmSync(at("AGENTS.md"));
  expect((await look()).problem).toContain("does not exist");
  expect((await edit("\n")).problem).toContain("is empty");
  expect((await edit(BROKEN)).problem).toContain("line 4");

  ctx.rulebook = createRulebook();
  expect(await ruleNotices(ctx)).toMatchObject([{ host: { id: host.id }, current: { number: 1 } }]);
  await expect(diagnoseRules((await listHostsWithVersions(ctx.db))[1], ctx.config)).rejects.toThrow(
    /line 4.*version 1 applies/,
  );
  expect(await belay.verdict("rm a")).toBe("deny");
  expect((await belay.ended(await command("ls", host.id))).status).toBe("finished");
  const runId = await command("rm b", host.id);
  const approval = await belay.pendingApproval(runId);
  expect(approval.why).toContain("cannot be used");

  expect((await edit(GOOD)).problem).toBeUndefined();
  expect(await ruleNotices(ctx)).toEqual([]);
  expect((await belay.ended(await command("rm b", host.id))).status).toBe("finished");
  expect((await belay.pendingApproval(runId)).id).toBe(approval.id);
  expect((await belay.events()).slice(1)).toEqual([
    "fell_back",
    "fell_back",
    "fell_back",
    "healed",
  ]);
});

test("a mistake in the settings is a broken edit", async () => {
  const { edit } = await openRulebook(GOOD);
  const { problem, rules } = await edit("default: [", "attention_weights.yaml");
  expect(problem).toContain("attention_weights.yaml");
  expect(rules.settings).toEqual([]);
});

test("with no good version yet the basic rules apply, and the first good one does at once", async () => {
  const { ctx, practice } = await openBelay({ useModel: false });
  writeFileSync(practice.rulesFile, BROKEN);
  const basic = await rulesInForce(ctx, practice);
  expect(basic).toMatchObject({ isBuiltIn: true, problem: expect.stringContaining("protekt") });
  expect(basic.rules.constraints).toContainEqual(expect.objectContaining({ path: "/var/db" }));

  writeFileSync(practice.rulesFile, GOOD);
  expect(await rulesInForce(ctx, practice)).toMatchObject({
    isBuiltIn: false,
    current: { number: 1 },
  });
});

test("a source that goes missing is a broken edit, and never a loosening", async () => {
  const { at, edit, look, verdict } = await openRulebook("# Rules\n\nSee below.\n");
  writeFileSync(at("db.md"), stating("protect: host/a"));
  await edit("@db.md\n");
  const fallenBack = (file) => ({ problem: expect.stringContaining(file), current: { number: 2 } });

  rmSync(at("db.md"));
  expect(await look()).toMatchObject(fallenBack("db.md"));
  expect(await edit("@misspelt.md\n")).toMatchObject(fallenBack("misspelt.md"));
  expect([(await look()).pending, await verdict("rm a")]).toEqual([undefined, "deny"]);

  writeFileSync(at("misspelt.md"), stating("protect: host/a"));
  expect(await look()).toMatchObject({ problem: undefined, current: { number: 3 } });
});

test("a new import that is missing suspends the permissions until it is there", async () => {
  const { ctx, at, edit, verdict, events } = await openRulebook(GOOD);
  await edit(`${GOOD}\n@later.md\n`);
  expect(await ruleNotices(ctx)).toMatchObject([{ skipped: [{ file: at("later.md") }] }]);
  expect(await events()).toContain("source_skipped");
  expect(await verdict("rm b")).toBe("ask");

  await edit("Be careful.\n", "later.md");
  expect([await ruleNotices(ctx), await verdict("rm b")]).toEqual([[], "allow"]);
});

test("no command reaches a file that another host's rules import", async () => {
  const { ctx, admin, host, at, practice, verdict } = await openRulebook(GOOD);
  writeFileSync(at("host/shared.md"), "Be careful.\n");
  expect(await verdict("rm shared.md")).toBe("ask");
  appendFileSync(practice.rulesFile, `\n@${at("host/shared.md")}\n`);
  await rulesInForce(ctx, practice);
  const { reasons } = await previewCommand(ctx, admin, {
    hostId: host.id,
    command: "rm shared.md",
  });
  expect(reasons[0].message).toContain("Would change the rule file");
});

test("the watch notices an edit by itself, and tells its listeners", async () => {
  const { ctx, host, at } = await openRulebook(GOOD);
  const seen = [];
  onRulesInForce(ctx, ({ id }, { current }) => id === host.id && seen.push(current.number));
  const watch = startWork(ctx, [{ ...watchRules(ctx), everyMs: 10 }]);
  onTestFinished(() => watch.stop());
  writeFileSync(at("AGENTS.md"), stating("protect: host"));
  await vi.waitFor(() => expect(seen).toEqual([2]), { timeout: 20_000 });
});
