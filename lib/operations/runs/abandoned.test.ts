import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkCommand } from "@/lib/engine/guard";
import { changeUser, revokeKey } from "@/lib/operations/access";
import { approve } from "@/lib/operations/approvals";
import { answerHook } from "@/lib/operations/hooks";
import { localFacts } from "@/lib/platform/machines";
import { createKey, findCaller } from "@/lib/team/auth";
import { plans } from "@/lib/testing/answers";
import { openTeam } from "@/lib/testing/team";
import { startRun } from "./start";

test("an agent's requests end when its key stops working, and nobody else's do", async () => {
  const { ctx, admin, ada, bo, host, ask, ended, pendingApproval } = await openTeam();
  async function hookOf(owner) {
    const key = await createKey(ctx, owner, { name: "laptop", role: "agent" });
    const caller = await findCaller(ctx.db, key);
    const place = { command: "rm a.txt", cwd: host.cwd };
    const policy = { constraints: [], ruleFiles: [] };
    const found = await checkCommand({ ...place, policy, facts: localFacts(process.env) });
    const assessment = { ...found, affectedCount: 1 };
    const call = { ...place, client: "Codex", machine: "laptop", ruleVersion: "1", assessment };
    const { runId } = await answerHook(ctx, caller, { ...call, places: [] });
    const input = {
      approvalId: (await pendingApproval(runId)).id,
      confirmation: "laptop",
    };
    return { runId, keyId: caller.key.id, yes: () => approve(ctx, admin, input) };
  }
  const other = await ask("rm a.txt");
  const [revoked, disabled, demoted] = [await hookOf(admin), await hookOf(ada), await hookOf(bo)];
  await demoted.yes();

  await revokeKey(ctx, admin, { keyId: revoked.keyId });
  await changeUser(ctx, admin, { userId: ada.id, disabled: "true" });
  await changeUser(ctx, admin, { userId: bo.id, role: "viewer" });
  await expect(revoked.yes()).rejects.toThrow("withdrawn");
  await expect(disabled.yes()).rejects.toThrow("withdrawn");
  expect((await ended(revoked.runId)).outcome).toContain("“laptop”, which started it, was revoked");
  expect((await ended(disabled.runId)).outcome).toContain("ada, who started it, was disabled");
  expect((await ended(demoted.runId)).steps).toMatchObject([{ status: "cancelled" }]);
  expect((await pendingApproval(other.runId)).status).toBe("pending");
});

test("a disabled person's running command finishes, and their task goes no further", async () => {
  const { ctx, admin, ada, host, ollama, at, until, ended, approve } = await openTeam();
  ollama.script(
    plans("touch begun; until test -e go; do sleep 0.1; done; touch ended"),
    plans("rm a.txt"),
  );
  const runId = await startRun(ctx, ada, { kind: "task", hostId: host.id, text: "tidy up" });
  await approve(runId);
  await until(runId, "running");
  await changeUser(ctx, admin, { userId: ada.id, disabled: "true" });
  writeFileSync(at("go"), "");
  expect(await ended(runId)).toMatchObject({
    status: "cancelled",
    steps: [{ status: "succeeded" }],
  });
  expect(existsSync(at("ended"))).toBe(true);
});
