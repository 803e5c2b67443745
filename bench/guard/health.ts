// Whether a running Belay keeps answering while it checks, and then runs, a command on very many files.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { spawnBelay, startServer } from "@/e2e/support/server";
import { createStore } from "@/lib/platform/db";
import { connectSqlite, databaseFile } from "@/lib/platform/storage";
import { issueKey } from "@/lib/team/auth";
import { type Call, clientOf, makeKey } from "../api-client";
import type { Figure } from "../report";
import { slowestCheck } from "../rules/health";
import { makeServer } from "./server";

const FILES = 200_000;
const TARGET_MS = 250;
const DEADLINE_MS = 180_000;
const HOST = "big";
/** The rules allow deleting in `logs`, which is nested. They say nothing of `flat`. */
const CHECKED = [
  "rm -rf logs/old",
  "rm -rf logs",
  "find logs/old -type f -print0 | xargs -0 rm",
  "chmod -R go-w logs/old",
  "mv logs/old logs/older",
  "cp -r logs/old copy",
  "rm -rf flat/",
  "find flat -delete",
  "rm flat/*",
  "rm -r flat && mkdir flat",
  "for n in {1..9999}; do rm flat/$n.tmp; done",
  'for file in flat/*; do rm "$file"; done',
];

interface Run {
  id: number;
  endedAt: string | null;
  steps: { status: string; approvalId: number | null }[];
}

export async function healthDuringChecks(): Promise<Figure[]> {
  const cwd = makeServer(FILES);
  mkdirSync(join(cwd, "flat"));
  for (let count = 0; count < FILES; count += 1) writeFileSync(join(cwd, `flat/${count}.tmp`), "");
  const dataDir = mkdtempSync(join(tmpdir(), "belay-"));
  const server = await startServer(["--port", "0", "--no-model", "--data", dataDir]);
  const db = connectSqlite(databaseFile(dataDir));
  const figures: Figure[] = [];

  async function watch<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
    let isOver = false;
    const done = work().finally(() => (isOver = true));
    const [value, result] = await Promise.all([slowestCheck(server.url, () => isOver), done]);
    figures.push({ name: `Slowest health check, ${what}`, value, unit: "ms", target: TARGET_MS });
    return result;
  }

  try {
    const rulesFile = join(cwd, "AGENTS.md");
    await db.host.create({
      data: { name: HOST, kind: "local", mode: "autonomous", cwd, rulesFile },
    });
    const call = clientOf(server.url, await makeKey(createStore(db)));
    await call("/checks", { host: HOST, command: "true" });
    await slowestCheck(server.url, () => true);

    for (const command of CHECKED)
      await watch(`checking ${command}`, () => call("/checks", { host: HOST, command }));
    const BELAY_KEY = await issueKey(createStore(db), "system", { role: "agent", name: "Hook" });
    await watch("a hook asking about rm -rf flat", async () => {
      const input = JSON.stringify({
        cwd,
        tool_name: "Bash",
        tool_input: { command: "rm -rf flat" },
      });
      const env = { BELAY_KEY, BELAY_URL: server.url };
      const { stdout, stderr } = await spawnBelay(["hook", "claude", "--wait", "10"], {
        input,
        env,
      });
      if (!stdout.includes("Still waiting")) throw new Error(`The hook said: ${stdout}${stderr}`);
    });
    const { id, steps } = await watch("asking about rm -rf flat", async () => {
      const run = await call<Run>("/runs", { host: HOST, command: "rm -rf flat" });
      return untilStep(call, run.id, "awaiting");
    });
    await watch("approving it with a copy, and running it", async () => {
      const decision = { decision: "approve", confirmation: HOST, keepCopy: true };
      await call(`/approvals/${steps[0]?.approvalId}/decision`, decision);
      await untilStep(call, id, "succeeded");
    });
    await watch("running rm -rf logs/old, with the rules' check after it", async () => {
      const run = await call<Run>("/runs", { host: HOST, command: "rm -rf logs/old" });
      await untilStep(call, run.id, "succeeded");
    });
    return figures;
  } finally {
    await Promise.all([db.$disconnect(), server.stop()]);
    for (const folder of [cwd, dataDir]) rmSync(folder, { recursive: true });
  }
}

async function untilStep(call: Call, id: number, status: string): Promise<Run> {
  for (const deadline = Date.now() + DEADLINE_MS; ; await setTimeout(200)) {
    const run = await call<Run>(`/runs/${id}`);
    if (run.steps[0]?.status === status) return run;
    if (run.endedAt || Date.now() > deadline)
      throw new Error(`The command was never ${status}: ${JSON.stringify(run).slice(0, 600)}`);
  }
}
