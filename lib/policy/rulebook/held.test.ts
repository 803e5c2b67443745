import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seal } from "@/lib/engine/secrets";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { acceptVersion, rejectVersion } from "./decide";
import { diagnoseRules, listHostsWithVersions } from "./diagnose";
import { versionOf } from "./disk";
import { viewVersion } from "./history";
import { findLostKey, hadOtherKey } from "./lost-key";
import { revertTo } from "./revert";
import { createRulebook } from "./state";

const STRICT = stating("protect: host/a", "allow_delete: host");
const LAX = stating("allow_delete: host", "forbid: uptime");

async function open(text: string = STRICT) {
  const belay = await openRulebook(text);
  const { ctx, host, at } = belay;
  await belay.stopWorker();
  const { current } = await belay.look();
  return {
    ...belay,
    firstId: current?.id ?? 0,
    restartWith(secret: string): void {
      ctx.config.secret = secret;
      ctx.rulebook = createRulebook();
    },
    /** As if an earlier release had taken this text as the version. */
    async storeAs(id: number, old: string): Promise<void> {
      const documents = [{ file: host.rulesFile, text: old }];
      const sources = { root: host.rulesFile, documents, settings: [], skipped: [] };
      const sealedSources = seal(JSON.stringify(sources), ctx.config.secret);
      const data = { sealedSources, digest: versionOf(sources) };
      await ctx.db.ruleVersion.update({ where: { id }, data });
      writeFileSync(at("AGENTS.md"), old);
      ctx.rulebook = createRulebook();
    },
    diagnose: async () => diagnoseRules((await listHostsWithVersions(ctx.db))[1]!, ctx.config),
    verdicts: (...commands: string[]) => Promise.all(commands.map(belay.verdict)),
  };
}

test("with the key lost, changed files wait for an admin and every change is denied", async () => {
  const { ctx, admin, firstId, restartWith, edit, look, diagnose, verdicts } = await open();
  restartWith("another key");
  const { pending, problem } = await edit(LAX);
  expect(problem).toMatch(/Version 1 cannot be decrypted.* Put back .*secret.* admin accept/);
  await expect(diagnose()).rejects.toThrow(/cannot be decrypted.* every change is denied/);
  expect(await verdicts("rm a", "rm b", "uptime", "ls")).toEqual(["deny", "deny", "deny", "allow"]);
  expect(await viewVersion(ctx, firstId)).toMatchObject({ held: { isLost: true }, files: [] });
  expect((await viewVersion(ctx, pending!.id)).baseHeld).toMatchObject({ isLost: true });

  await rejectVersion(ctx, admin, { versionId: pending!.id });
  expect(await verdicts("rm a")).toEqual(["deny"]);
  await revertTo(ctx, admin, { versionId: pending!.id });
  await acceptVersion(ctx, admin, { versionId: (await look()).pending!.id });
  expect(await look()).toMatchObject({ problem: undefined, held: undefined });
  expect(await verdicts("rm a")).toEqual(["allow"]);
});

test("putting the key back brings back the rules, and the edit still waits", async () => {
  const { ctx, restartWith, edit, look, verdicts } = await open();
  const { secret } = ctx.config;
  restartWith("another key");
  await edit(LAX);
  restartWith(secret);
  expect(await look()).toMatchObject({
    problem: undefined,
    current: { number: 1 },
    pending: { number: 3, loosened: [{ constraint: { kind: "protect" } }] },
  });
  expect(await verdicts("rm a", "rm b", "uptime")).toEqual(["deny", "allow", "deny"]);
});

test("files that are just as they were outlast the key, and the loss is still told", async () => {
  const { ctx, restartWith, edit, look, verdicts } = await open();
  const startedAt = new Date();
  expect(await findLostKey(ctx.db, ctx.config, startedAt)).toBeUndefined();
  restartWith("another key");
  expect(await look()).toMatchObject({ problem: undefined, current: { number: 2 } });
  expect(await findLostKey(ctx.db, ctx.config, startedAt)).toMatch(/secret was deleted or changed/);
  expect(await hadOtherKey(ctx.db, ctx.config)).toBe(true);
  expect((await edit(LAX)).pending).toMatchObject({ number: 3 });
  expect(await verdicts("rm a", "rm b")).toEqual(["deny", "allow"]);
});

test("a version that no longer compiles keeps its restrictions until an admin replaces it", async () => {
  const { ctx, admin, at, firstId, storeAs, edit, look, diagnose, verdicts } = await open();
  writeFileSync(at("host/my file"), "kept");
  const rest = ["protect: host/a", "allow_delete: host"];
  await storeAs(firstId, stating("protect: host/my file", "retired: host/b", ...rest));
  const whileHeld = ["rm a", "rm 'my file'", "rm b"];

  expect((await look()).problem).toMatch(/line 4: .* in quotes .* admin accept/);
  await expect(diagnose()).rejects.toThrow(/line 4: .* no longer compiles.* version 1 applies/);
  expect(await verdicts(...whileHeld)).toEqual(["deny", "deny", "ask"]);
  expect(await viewVersion(ctx, firstId)).toMatchObject({
    held: { isLost: false },
    revert: undefined,
  });

  expect((await edit(LAX)).pending).toMatchObject({ number: 2 });
  expect(await verdicts(...whileHeld)).toEqual(["deny", "deny", "ask"]);
  // Nothing that still compiles is loosened, but the statement that does not is gone.
  const { pending } = await edit(stating('protect: "host/my file"', ...rest));
  await expect(diagnose()).rejects.toThrow(/The files are fixed/);
  await acceptVersion(ctx, admin, { versionId: pending!.id });
  expect((await look()).problem).toBeUndefined();
  expect(await verdicts(...whileHeld)).toEqual(["deny", "deny", "allow"]);
});

test("a waiting version that no longer compiles keeps its bans, and cannot be accepted", async () => {
  const { ctx, admin, storeAs, edit, verdicts } = await open();
  const versionId = (await edit(LAX)).pending!.id;
  await storeAs(versionId, stating("protect: host/a;", "forbid: uptime"));
  await expect(acceptVersion(ctx, admin, { versionId })).rejects.toThrow("line 4");
  expect(await verdicts("rm a", "uptime")).toEqual(["deny", "deny"]);
});

test("the bans of a rejected version hold until a revert that shows their loss", async () => {
  const { ctx, admin, firstId, restartWith, edit, look, verdicts } = await open();
  await rejectVersion(ctx, admin, { versionId: (await edit(LAX)).pending!.id });
  restartWith(ctx.config.secret);
  expect((await look()).rejected).toMatchObject({ number: 2, tightenings: 1 });
  expect(await verdicts("rm a", "uptime")).toEqual(["deny", "deny"]);
  await edit(stating("protekt: a"));
  expect(await verdicts("uptime")).toEqual(["deny"]);

  const { revert } = await viewVersion(ctx, firstId);
  expect(revert).toMatchObject({
    loosened: [{ change: "removed", constraint: { kind: "forbid", command: "uptime" } }],
    tightened: [],
  });
  const stale = revertTo(ctx, admin, { versionId: firstId, against: "an earlier page" });
  await expect(stale).rejects.toThrow("changed while this page was open");
  await revertTo(ctx, admin, { versionId: firstId, against: revert?.against });
  expect(await verdicts("rm a", "uptime")).toEqual(["deny", "allow"]);
});
