import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { MINUTE_MS } from "@/lib/base";
import { viewRun } from "@/lib/insight/views";
import { openModel } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { IN_SANDBOX } from "@/lib/testing/guard";
import { CAPABLE_MODEL, startRealOllama } from "@/lib/testing/real-ollama";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { PLANNER_TRIAL_VERSION } from "./trial";

const PATIENTLY = { timeout: 120 * MINUTE_MS, interval: 1000 };
/** The rule file says nothing of this job's script or of permissions. */
const FAULT = {
  "bin/backup.sh":
    "#!/bin/sh\nsqlite3 var/db/orders.db .dump | gzip > var/backups/db/$(date +%F).sql.gz\n",
  "var/log/backup.log":
    "02:00:01 cron: starting bin/backup.sh\n02:00:01 sh: bin/backup.sh: Permission denied\n02:00:01 cron: exit status 126\n",
};

test.runIf(IN_SANDBOX)(
  "given this planner, Granite finds a fault that no recipe covers, and mends it with one approval",
  { timeout: 130 * MINUTE_MS },
  async () => {
    const ollama = await startRealOllama(CAPABLE_MODEL, scratchFolder());
    onTestFinished(ollama.stop);
    const belay = await openBelay({ env: { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model } });
    const { ctx, practice } = belay;
    await belay.setLimits({ modelMinutes: 30 });
    // Granite does not pass the planner's test, and no better model runs on a small machine.
    const { name: model, digest: modelDigest } = await openModel(ctx);
    const score = { model, modelDigest, testVersion: PLANNER_TRIAL_VERSION, right: 6, total: 6 };
    await ctx.db.plannerScore.create({ data: { ...score, passed: true } });

    for (const [name, text] of Object.entries(FAULT)) {
      mkdirSync(dirname(join(practice.cwd, name)), { recursive: true });
      writeFileSync(join(practice.cwd, name), text, { mode: 0o644 });
    }
    const runId = await belay.task(
      "The nightly backup job failed. Its log is var/log/backup.log. Find out why, and fix it.",
    );
    const until = (isThere) =>
      vi.waitUntil(async () => {
        const run = await viewRun(ctx.db, runId);
        const isAtRest = run.status !== "working" && run.status !== "running";
        return (isAtRest || isThere(run.steps.at(-1))) && run;
      }, PATIENTLY);
    const commands = ({ steps }) => steps.map((it) => `${it.status}: ${it.command}`).join("\n");

    const waiting = await until(() => false);
    expect(waiting.steps.at(-1)?.agenda, commands(waiting)).toMatchObject({ isPlan: true });
    await belay.approve(runId);
    // What the model says afterwards takes minutes a turn, and is not what is tested.
    const mended = await until(
      (last) => last.result && (last.status !== "succeeded" || !last.agenda?.rest.length),
    );
    console.log(commands(mended));
    const plan = mended.steps.slice(waiting.steps.length - 1);
    expect(new Set(plan.map(({ status }) => status))).toEqual(new Set(["succeeded"]));
    expect(await ctx.db.event.count({ where: { type: "approval.requested" } })).toBe(1);
    expect(statSync(join(practice.cwd, "bin/backup.sh")).mode & 0o100).toBe(0o100);
  },
);
