// A storm of alerts against a running Belay, while a person works the approval queue.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium, type Page } from "playwright";
import { runBelay, startServer } from "@/e2e/support/server";
import { approve, comeAlive, createAccount, startRun } from "@/e2e/support/steps";
import { addAlertRule } from "@/lib/operations/incidents";
import { createStore } from "@/lib/platform/db";
import { connectSqlite, databaseFile } from "@/lib/platform/storage";
import { alertOf, webhookOf } from "@/lib/testing/alerts";
import { finds, OLD_LOGS, plans } from "@/lib/testing/answers";
import { startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { median, percentile, report, timed } from "./report";

const ALERTS = 1000;
const SENDERS = 50;
const PAGE_MS = 1000;
const DECISION_MS = 2000;

/** Each alert is a group of its own, and half match the rule. Its twin follows it at once. */
function writeStorm(): string[] {
  return Array.from({ length: ALERTS }, (_, at) => {
    const labels = { alertname: at % 2 === 0 ? "DiskFull" : "HighLoad", instance: `web-${at}` };
    return JSON.stringify(webhookOf([alertOf(`f${at}`, { labels })], `group ${at}`));
  }).flatMap((body) => [body, body]);
}

/** Returns how many were not accepted. */
async function send(url: string, key: string, bodies: string[]): Promise<number> {
  let refused = 0;
  async function sender(): Promise<void> {
    for (let body = bodies.shift(); body; body = bodies.shift()) {
      const headers = { authorization: `Bearer ${key}` };
      const response = await fetch(url, { method: "POST", headers, body });
      await response.text();
      if (!response.ok) refused += 1;
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, sender));
  return refused;
}

async function loadQueue(page: Page, url: string): Promise<void> {
  const response = await page.request.get(`${url}/approvals`);
  if (!(await response.text()).includes("<title>Approvals"))
    throw new Error("The queue did not load.");
}

const dataDir = mkdtempSync(join(tmpdir(), "belay-"));
const ollama = await startScriptedOllama();
const env = { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model };
const server = await startServer(["--port", "0", "--data", dataDir], env);
const browser = await chromium.launch({ executablePath: process.env.BELAY_TEST_BROWSER });
const db = connectSqlite(databaseFile(dataDir));
try {
  const page = await browser.newPage();
  await createAccount(page, server.setupLink ?? "", "Bench", "bench@example.com");
  const key = runBelay(["token", "create", "--data", dataDir, "--role", "agent"]).stdout.trim();
  const rule = { matchers: "alertname=DiskFull", task: "free up disk space", hostId: 1 };
  await addAlertRule(createStore(db), await db.user.findFirstOrThrow(), rule);
  ollama.script(finds("The disk is full."), plans(OLD_LOGS));
  await startRun(page, "Command", "touch home/note");
  await comeAlive(page.getByRole("button", { name: "Approve", exact: true }));

  const bodies = writeStorm();
  let refused = 0;
  const storm = timed(async () => {
    refused = await send(`${server.url}/api/v1/alerts/alertmanager`, key, bodies);
  });
  const loads: number[] = [];
  const loading = (async () => {
    while (bodies.length > 0) {
      loads.push(await timed(() => loadQueue(page, server.url)));
      await setTimeout(250);
    }
  })();
  while (bodies.length > ALERTS * 1.5) await setTimeout(10);
  const clickedAt = Date.now();
  await approve(page);
  const [stormMs] = await Promise.all([storm, loading]);

  const started = await db.event.findFirstOrThrow({ where: { type: "execution.started" } });
  const lastAlert = await db.event.findFirstOrThrow({
    where: { type: "alert.fired" },
    orderBy: { seq: "desc" },
  });
  if (lastAlert.at.getTime() < clickedAt) throw new Error("The storm was over before the click.");
  const stored = await db.alert.count();
  const once = await db.alert.count({ where: { repeats: 1 } });
  const runs = await db.run.count({ where: { kind: "task" } });
  const slow = percentile(loads, 0.95);
  report([
    { name: `All ${2 * ALERTS} webhooks`, value: stormMs / 1000, unit: "s" },
    { name: "Refused", value: refused, unit: "webhooks", target: 0 },
    {
      name: "Not stored exactly once",
      value: Math.max(stored, ALERTS) - once,
      unit: "alerts",
      target: 0,
    },
    { name: "Incidents", value: await db.incident.count(), unit: "incidents" },
    { name: "Runs other than the one", value: Math.abs(runs - 1), unit: "runs", target: 0 },
    { name: `The queue's page, median of ${loads.length}`, value: median(loads), unit: "ms" },
    { name: "The queue's page, 95th percentile", value: slow, unit: "ms", target: PAGE_MS },
    {
      name: "From a click on Approve to the command's start",
      value: started.at.getTime() - clickedAt,
      unit: "ms",
      target: DECISION_MS,
    },
  ]);
} finally {
  await Promise.all([db.$disconnect(), browser.close(), server.stop()]);
  await ollama.close();
}
