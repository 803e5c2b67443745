// Every page and list with a year of history, beside the last tenth of that year.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Browser, chromium } from "playwright";
import { type Server, startServer } from "@/e2e/support/server";
import { createAccount } from "@/e2e/support/steps";
import { databaseFile } from "@/lib/data/folder";
import { connect } from "@/lib/db/open";
import { createStore } from "@/lib/db/store";
import { type ScriptedOllama, startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { clientOf, makeKey } from "./api-client";
import { multiply } from "./history/multiply";
import { listPaths, timeLoads } from "./history/pages";
import { runSample, SAMPLE_RUNS } from "./history/sample";
import { type Round, watchApprovals } from "./history/watchers";
import { median, peakMegabytes, report } from "./report";

const RUNS_A_YEAR = 100_000;
const EVENTS_A_YEAR = 1_000_000;
const GAP_SECONDS = Math.floor((365 * 86_400 * SAMPLE_RUNS) / RUNS_A_YEAR);

interface Measured {
  events: number;
  pages: { path: string; ms: number }[];
  megabytes: number;
  rounds: Round[];
}

async function measure(browser: Browser, ollama: ScriptedOllama, runs: number): Promise<Measured> {
  const dataDir = mkdtempSync(join(tmpdir(), "belay-"));
  const env = { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model };
  const start = (port: string): Promise<Server> =>
    startServer(["--port", port, "--data", dataDir], env);
  let server = await start("0");
  const { url } = server;
  const [db, page] = [connect(databaseFile(dataDir)), await browser.newPage()];
  try {
    await createAccount(page, server.setupLink ?? "", "Bench", "bench@example.com");
    await page.goto("about:blank");
    const key = await makeKey(createStore(db));
    await runSample(clientOf(url, key), ollama, db);
    await server.stop();
    multiply(databaseFile(dataDir), runs / SAMPLE_RUNS, GAP_SECONDS);
    server = await start(new URL(url).port);

    const cookies = await page.context().cookies();
    const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
    const pages = [];
    for (const path of await listPaths(db)) {
      const ms = await timeLoads(url + path, { cookie, authorization: `Bearer ${key}` });
      pages.push({ path, ms });
    }
    const megabytes = peakMegabytes(server.pid);
    const isWatched = runs === RUNS_A_YEAR;
    const rounds = isWatched ? await watchApprovals(page, url, clientOf(url, key), db) : [];
    return { events: await db.event.count(), pages, megabytes, rounds };
  } finally {
    await Promise.all([page.close(), db.$disconnect(), server.stop()]);
    rmSync(dataDir, { recursive: true, force: true });
  }
}

function reportOn(year: Measured, tenth: Measured): void {
  if (year.events < EVENTS_A_YEAR) throw new Error(`The year has only ${year.events} events.`);
  const rows = year.pages.map(({ path, ms }, at) => {
    const tenthMs = tenth.pages[at]?.ms ?? NaN;
    return { path, tenth: Math.round(tenthMs), year: Math.round(ms), ratio: ms / tenthMs };
  });
  console.table(rows.map(({ ratio, ...row }) => row));
  const worst = (field: "year" | "ratio"): { name: string; value: number } => {
    const [row] = rows.toSorted((a, b) => b[field] - a[field]);
    return {
      name: `${field === "year" ? "Slowest" : "Most slowed"}, ${row?.path}`,
      value: row?.[field] ?? NaN,
    };
  };
  const usual = (field: keyof Round): number => median(year.rounds.map((round) => round[field]));
  report([
    { name: "Events", value: year.events / 1e6, unit: "million" },
    { ...worst("year"), unit: "ms", target: 200 },
    { ...worst("ratio"), unit: "times", target: 2 },
    { name: "Peak memory", value: year.megabytes, unit: "MB", target: 400 },
    { name: "A new approval reaches all 50", value: usual("appearsMs"), unit: "ms", target: 500 },
    { name: "Its whole card reaches all 50", value: usual("wholeMs"), unit: "ms" },
    { name: "An approved command starts", value: usual("startsMs"), unit: "ms", target: 250 },
  ]);
}

const ollama = await startScriptedOllama();
const browser = await chromium.launch({ executablePath: process.env.BELAY_TEST_BROWSER });
try {
  const tenth = await measure(browser, ollama, RUNS_A_YEAR / 10);
  reportOn(await measure(browser, ollama, RUNS_A_YEAR), tenth);
} finally {
  await Promise.all([browser.close(), ollama.close()]);
}
