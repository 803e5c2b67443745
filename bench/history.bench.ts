// Every page and list with 200 hosts and a year of history, beside the last tenth of that year.
// --only TEXT: only the paths that hold it, and with `watchers` the approval queue.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Browser, chromium, type Page } from "playwright";
import { type Server, startServer } from "@/e2e/support/server";
import { createAccount } from "@/e2e/support/steps";
import { createStore, type PrismaClient } from "@/lib/platform/db";
import { connectSqlite, databaseFile } from "@/lib/platform/storage";
import { type ScriptedOllama, startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { clientOf, makeKey } from "./api-client";
import { multiply } from "./history/multiply";
import { listPaths, timeLoads, type Visit } from "./history/pages";
import { addHosts, runSample, SAMPLE_RUNS } from "./history/sample";
import { type Round, watchApprovals } from "./history/watchers";
import { type Figure, median, peakMegabytes, report } from "./report";

const HOSTS = 200;
const RUNS_A_YEAR = 100_000;
const EVENTS_A_YEAR = 1_000_000;
const GAP_SECONDS = Math.floor((365 * 86_400 * SAMPLE_RUNS) / RUNS_A_YEAR);

interface Site {
  server: Server;
  db: PrismaClient;
  page: Page;
  key: string;
  visits: Visit[];
}

const { only = [""] } = parseArgs({ options: { only: { type: "string", multiple: true } } }).values;
const isChosen = (name: string): boolean => only.some((it) => name.includes(it));
const cleanUps: (() => unknown)[] = [];

async function serveHistory(browser: Browser, ollama: ScriptedOllama, runs: number): Promise<Site> {
  const dataDir = mkdtempSync(join(tmpdir(), "belay-"));
  cleanUps.push(() => rmSync(dataDir, { recursive: true, force: true }));
  const env = { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model };
  const start = (port: string): Promise<Server> =>
    startServer(["--port", port, "--data", dataDir], env);
  let server = await start("0");
  const { url } = server;
  const [db, page] = [connectSqlite(databaseFile(dataDir)), await browser.newPage()];
  cleanUps.push(() => Promise.all([db.$disconnect(), server.stop()]));

  await createAccount(page, server.setupLink ?? "", "Bench", "bench@example.com");
  await page.goto("about:blank");
  const key = await makeKey(createStore(db));
  await runSample(clientOf(url, key), ollama, db);
  await addHosts(clientOf(url, key), HOSTS);
  await server.stop();
  multiply(databaseFile(dataDir), runs / SAMPLE_RUNS, GAP_SECONDS, HOSTS);
  server = await start(new URL(url).port);

  const cookies = await page.context().cookies();
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  const headers = { cookie, authorization: `Bearer ${key}` };
  const paths = (await listPaths(db)).filter(isChosen);
  const visits = paths.map((path) => ({ url: url + path, headers }));
  return { server, db, page, key, visits };
}

async function comparePages(year: Site, tenth: Site): Promise<Figure[]> {
  const rows = [];
  for (const [at, visit] of year.visits.entries()) {
    const [ms = NaN, tenthMs = NaN] = await timeLoads([visit, ...tenth.visits.slice(at, at + 1)]);
    rows.push({ path: visit.url.slice(year.server.url.length), tenthMs, ms, ratio: ms / tenthMs });
  }
  console.table(
    rows.map(({ path, tenthMs, ms }) => ({
      path,
      tenth: Math.round(tenthMs),
      year: Math.round(ms),
    })),
  );
  const [slowest] = rows.toSorted((a, b) => b.ms - a.ms);
  const [slowed] = rows.toSorted((a, b) => b.ratio - a.ratio);
  return [
    { name: `Slowest, ${slowest?.path}`, value: slowest?.ms ?? NaN, unit: "ms", target: 200 },
    { name: `Most slowed, ${slowed?.path}`, value: slowed?.ratio ?? NaN, unit: "times", target: 2 },
    { name: "Peak memory", value: peakMegabytes(year.server.pid), unit: "MB", target: 400 },
  ];
}

async function timeApprovals({ page, server: { url }, key, db }: Site): Promise<Figure[]> {
  const rounds = await watchApprovals(page, url, clientOf(url, key), db);
  const usual = (field: keyof Round): number => median(rounds.map((round) => round[field]));
  return [
    { name: "A whole card reaches all 50", value: usual("appearsMs"), unit: "ms", target: 500 },
    { name: "An approved command starts", value: usual("startsMs"), unit: "ms", target: 250 },
  ];
}

const ollama = await startScriptedOllama();
const browser = await chromium.launch({ executablePath: process.env.BELAY_TEST_BROWSER });
cleanUps.push(() => Promise.all([browser.close(), ollama.close()]));
try {
  const tenth = await serveHistory(browser, ollama, RUNS_A_YEAR / 10);
  const year = await serveHistory(browser, ollama, RUNS_A_YEAR);
  const events = await year.db.event.count();
  if (events < EVENTS_A_YEAR) throw new Error(`The year has only ${events} events.`);
  const pages = year.visits.length > 0 ? await comparePages(year, tenth) : [];
  await tenth.server.stop();
  const approvals = isChosen("watchers") ? await timeApprovals(year) : [];
  report([{ name: "Events", value: events / 1e6, unit: "million" }, ...pages, ...approvals]);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
