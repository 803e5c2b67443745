// What the gateway adds to the time to a first token, with a real Ollama and a running Belay.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { runBelay, startServer } from "@/e2e/support/server";
import { startRealOllama } from "@/lib/testing/real-ollama";
import { type Figure, median, report } from "./report";

const PAIRS = 100;
const WARM_UP_PAIRS = 10;
const ADDED_MS = 10;
/** So that what follows one answer, such as its ledger row, is not timed with the next. */
const REST_MS = 150;

const ollama = await startRealOllama();
const dataDir = mkdtempSync(join(tmpdir(), "belay-"));
const key = runBelay(["token", "create", "--data", dataDir, "--role", "agent"]).stdout.trim();
const belay = await startServer(["--port", "0", "--data", dataDir], {
  OLLAMA_HOST: ollama.url,
  // With a planner, Belay would use the model too, in another window.
  OLLAMA_MODEL: "none",
});

const messages = [
  { role: "system", content: "Keep the last seven days of logs.\n".repeat(100) },
  { role: "user", content: "Free some disk space." },
];
const request = { model: ollama.model, messages, stream: true };
const ROUTES = {
  "/api/chat": { ...request, options: { num_predict: 2, temperature: 0 } },
  "/v1/chat/completions": { ...request, max_tokens: 2, temperature: 0 },
};

async function timeFirstToken(url: string, body: object): Promise<number> {
  await setTimeout(REST_MS);
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const started = performance.now();
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.getReader();
  await reader.read();
  const ms = performance.now() - started;
  while (!(await reader.read()).done);
  return ms;
}

const figures: Figure[] = [];
try {
  for (const [path, body] of Object.entries(ROUTES)) {
    const pairs: { direct: number; passed: number }[] = [];
    for (let count = 0; count < WARM_UP_PAIRS + PAIRS; count++) {
      const direct = await timeFirstToken(ollama.url + path, body);
      pairs.push({ direct, passed: await timeFirstToken(`${belay.url}/ollama${path}`, body) });
    }
    const timed = pairs.slice(WARM_UP_PAIRS);
    const added = median(timed.map(({ direct, passed }) => passed - direct));
    figures.push(
      { name: `${path}, direct`, value: median(timed.map(({ direct }) => direct)), unit: "ms" },
      { name: `${path}, added`, value: added, unit: "ms", target: ADDED_MS },
    );
  }
} finally {
  await Promise.all([belay.stop(), ollama.stop()]);
}
report(figures);
