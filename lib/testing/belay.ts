// A whole Belay without its pages: a real database, practice host, guard, executor and worker.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { closeContext, openContext } from "@/lib/edges/server";
import { viewRun } from "@/lib/insight/views";
import { approve } from "@/lib/operations/approvals";
import { startRun } from "@/lib/operations/runs";
import { runJobs } from "@/lib/operations/worker";
import type { HostMode, Role, RunStatus } from "@/lib/platform/db";
import { startWork } from "@/lib/platform/jobs";
import type { Env } from "@/lib/platform/models/setup";
import { addLocalHost, getPracticeHost } from "@/lib/policy/hosts";
import type { Actor } from "@/lib/team/auth";
import { type Limits, readLimits, saveLimits } from "@/lib/team/settings";
import { databaseOf, PACKAGE_ROOT } from "./database";
import { scratchFolder } from "./scratch-folder";
import { type ScriptedOptions, startScriptedOllama } from "./scripted-ollama";
import { copyUsedFolder } from "./used-folder";

export { PACKAGE_ROOT };

export async function openBelay(
  options: { useModel?: boolean; ollama?: ScriptedOptions; env?: Env; dataDir?: string } = {},
) {
  const folder = scratchFolder();
  const ollama = await startScriptedOllama(options.ollama);
  const dataDir = options.dataDir ?? join(folder, "data");
  const DATABASE_URL = await databaseOf(dataDir);
  if (!options.dataDir && !DATABASE_URL) await copyUsedFolder(dataDir);
  const ctx = await openContext({
    packageRoot: PACKAGE_ROOT,
    dataDir,
    publicUrl: "http://127.0.0.1:7420",
    useModel: options.useModel ?? true,
    env: { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model, DATABASE_URL, ...options.env },
  });
  await ctx.models.refresh();

  const newWorker = () => startWork(ctx, [runJobs(ctx)]);
  let worker = newWorker();
  let closed: Promise<unknown> | undefined;
  const close = () =>
    (closed ??= worker
      .stop()
      .then(() => closeContext(ctx))
      .then(ollama.close));
  onTestFinished(async () => void (await close()));

  const addUser = (role: Role, name: string = role): Promise<Actor> =>
    ctx.db.user.create({ data: { id: name, name, role, email: `${name}@example.com` } });
  const admin =
    (await ctx.db.user.findUnique({ where: { id: "admin" } })) ?? (await addUser("admin"));
  const practice = await getPracticeHost(ctx.db);

  const until = (runId: number, ...statuses: RunStatus[]) =>
    vi.waitFor(
      async () => {
        const run = await ctx.db.$transaction((tx) => viewRun(tx, runId));
        const isPreviewing = run.status === "waiting" && run.steps.at(-1)?.assessment?.isPreviewing;
        if (statuses.includes(run.status) && !isPreviewing) return run;
        throw new Error(`Run ${runId} is ${run.status}, not ${statuses}. ${run.outcome ?? ""}`);
      },
      { timeout: 20_000, interval: 30 },
    );

  return {
    ctx,
    ollama,
    admin,
    practice,
    addUser,
    until,
    close,
    stopWorker: () => worker.stop(),
    startWorker: () => void (worker = newWorker()),
    ended: (runId: number) => until(runId, "finished", "stopped", "failed", "cancelled"),
    task: (text: string, hostId = practice.id) =>
      startRun(ctx, admin, { kind: "task", hostId, text }),
    command: (text: string, hostId = practice.id) =>
      startRun(ctx, admin, { kind: "command", hostId, text }),

    async pendingApproval(runId: number) {
      return (await until(runId, "waiting")).steps.at(-1)!.approval!;
    },
    async approve(runId: number, choices = {}) {
      const { host, steps } = await until(runId, "waiting");
      await approve(ctx, admin, {
        approvalId: steps.at(-1)!.approval!.id,
        confirmation: host.name,
        ...choices,
      });
    },
    async setLimits(limits: Partial<Limits>) {
      await saveLimits(ctx, admin, { ...(await readLimits(ctx.db)), ...limits });
    },
    /** A local host in an empty scratch folder. */
    async addHost(rules = "# Rules\n\nBe careful.\n", mode: HostMode = "supervised") {
      const cwd = join(folder, "host");
      const rulesFile = join(folder, "AGENTS.md");
      mkdirSync(cwd);
      writeFileSync(rulesFile, rules);
      return addLocalHost(ctx, admin, { name: "scratch", mode, cwd, rulesFile });
    },
  };
}
