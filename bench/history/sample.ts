// A few real runs, which the history is copied from.
import { copyFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Tx } from "@/lib/platform/db";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { finishes, plans } from "@/lib/testing/answers";
import type { ScriptedOllama } from "@/lib/testing/scripted-ollama";
import type { Call } from "../api-client";

const YES = { decision: "approve", confirmation: "practice", keepCopy: false };
const NO = { decision: "reject", reason: "Not now" };

const times = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));

const SAMPLE: { task?: string; command?: string; decision?: object }[] = [
  ...times(4, (at) => ({ task: `leave note ${at}`, decision: YES })),
  ...times(4, (at) => ({ command: `touch home/mark-${at}`, decision: YES })),
  ...times(8, (at) => ({ command: `du -s var/log | head -n ${at + 1}` })),
  ...times(2, () => ({ command: "rm -r var/db" })),
  { command: "touch home/unwanted", decision: NO },
  { command: "ls missing" },
];

export const SAMPLE_RUNS = SAMPLE.length;

export async function runSample(call: Call, ollama: ScriptedOllama, db: Tx): Promise<void> {
  for (const { decision, ...work } of SAMPLE) {
    if (work.task) ollama.script(plans("touch home/note"), finishes());
    const { id } = await call<{ id: number }>("/runs", { host: "practice", ...work });
    if (decision) await call(`/approvals/${await approvalOf(db, id)}/decision`, decision);
    await until(() => db.run.findFirst({ where: { id, endedAt: { not: null } } }));
  }
  await call("/alerts/alertmanager", webhookOf([alertOf("sample")]));
  await db.incident.updateMany({
    data: { resolvedAt: new Date(), openKey: null, chartDueAt: null },
  });
}

export async function approvalOf(db: Tx, runId: number): Promise<number> {
  return (await until(() => db.approval.findFirst({ where: { step: { runId } } }))).id;
}

export async function until<T>(find: () => Promise<T | null>): Promise<T> {
  for (const end = Date.now() + 60_000; Date.now() < end; await setTimeout(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error("Belay did not get there in a minute.");
}

/** They are all this machine, so none is signed in to. They share one rule file. */
export async function addHosts(call: Call, count: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "belay-"));
  const rules = join(folder, "AGENTS.md");
  copyFileSync("examples/practice/AGENTS.md", rules);
  const hosts = times(count, (at) => ({
    name: `web-${at + 1}`,
    kind: "local",
    group: "web",
    folder,
    rules,
  }));
  await call("/config", { text: JSON.stringify({ hosts }) });
}
