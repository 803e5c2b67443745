// A warm `npm start`: the time until the first page is served, and the server's peak memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright";
import { createAccount, startRun, visit } from "@/e2e/support/steps";
import { median, peakMegabytes, report } from "./report";

const STARTS = 5;
const PAGES = ["/approvals", "/runs", "/rules", "/settings", "/settings/hosts", "/settings/people"];
const args = ["--port", "7420", "--no-model", "--data", mkdtempSync(join(tmpdir(), "belay-"))];

interface Started {
  seconds: number;
  setupLink: string;
  peakMegabytes(): number;
  stop(): Promise<unknown>;
}

async function start(): Promise<Started> {
  const startedAt = performance.now();
  const npm = spawn("npm", ["start", "--", ...args], { stdio: ["ignore", "pipe", "inherit"] });
  let output = "";
  for await (const chunk of npm.stdout.iterator({ destroyOnReturn: false })) {
    output += chunk;
    if (output.includes("is running")) break;
  }
  const page = await fetch("http://127.0.0.1:7420/sign-in");
  if (!(await page.text()).includes("Belay")) throw new Error(`The page answered ${page.status}.`);

  const server = readFileSync(`/proc/${npm.pid}/task/${npm.pid}/children`, "utf8").trim();
  return {
    seconds: (performance.now() - startedAt) / 1000,
    setupLink: /\S+\/join\/\S+/.exec(output)?.[0] ?? "",
    peakMegabytes: () => peakMegabytes(Number(server)),
    stop: () => (npm.kill(), once(npm, "exit")),
  };
}

async function useEveryPage(setupLink: string): Promise<void> {
  const browser = await chromium.launch({ executablePath: process.env.BELAY_TEST_BROWSER });
  const page = await browser.newPage();
  await createAccount(page, setupLink, "Bench", "bench@example.com");
  await startRun(page, "Command", "du -sh var/*");
  await page.getByText("Finished").waitFor();
  for (const path of PAGES) await visit(page, path);
  await browser.close();
}

await (await start()).stop();
const seconds: number[] = [];
const megabytes: number[] = [];
for (let count = 0; count < STARTS; count += 1) {
  const belay = await start();
  seconds.push(belay.seconds);
  megabytes.push(belay.peakMegabytes());
  await belay.stop();
}

const used = await start();
await useEveryPage(used.setupLink);
const inUse = used.peakMegabytes();
await used.stop();

report([
  { name: "Time to the first page", value: median(seconds), unit: "s", target: 5 },
  { name: "Peak memory at start", value: Math.max(...megabytes), unit: "MB", target: 300 },
  { name: "Peak memory after a run and six pages", value: inUse, unit: "MB" },
]);
