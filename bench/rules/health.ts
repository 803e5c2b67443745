// Whether a running Belay keeps answering while it takes in a rule file of nearly the largest size.
import { mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startServer } from "@/e2e/support/server";
import { connectSqlite, databaseFile } from "@/lib/platform/storage";
import { type Figure, timed } from "../report";
import { ruleText } from "./text";

const BYTES = 4_900_000;
const TARGET_MS = 250;
const BETWEEN_CHECKS_MS = 10;
/** A version is stored before it is put in force, so the checks go on for this long. */
const AFTERWARDS_MS = 3000;
const DEADLINE_MS = 180_000;

export async function healthTimes(): Promise<Figure[]> {
  const dataDir = mkdtempSync(join(tmpdir(), "belay-"));
  const server = await startServer(["--port", "0", "--no-model", "--data", dataDir]);
  const db = connectSqlite(databaseFile(dataDir));
  const file = join(dataDir, "practice", "AGENTS.md");

  async function untilVersion(number: number): Promise<void> {
    const deadline = Date.now() + DEADLINE_MS;
    while ((await db.ruleVersion.count()) < number) {
      if (Date.now() > deadline) throw new Error(`Version ${number} never came.`);
      await setTimeout(100);
    }
  }

  async function save(what: string, text: string, version: number): Promise<Figure[]> {
    writeFileSync(`${file}.new`, text);
    renameSync(`${file}.new`, file);
    let isOver = false;
    const stored = timed(() => untilVersion(version));
    const over = stored.then(() => setTimeout(AFTERWARDS_MS)).finally(() => (isOver = true));
    const [slowest] = await Promise.all([slowestCheck(server.url, () => isOver), over]);
    return [
      { name: `${what}: stored after`, value: (await stored) / 1000, unit: "s" },
      { name: `${what}: slowest health check`, value: slowest, unit: "ms", target: TARGET_MS },
    ];
  }

  try {
    await untilVersion(1);
    await slowestCheck(server.url, () => true);
    // With no new permission, the file comes into force unasked.
    const text = `${readFileSync(file, "utf8")}\n${ruleText(BYTES).replace(/\ballow_delete:/g, "forbid_delete:")}`;
    return [
      ...(await save("A new file of 5 MB", text, 2)),
      ...(await save("One more line", `${text}\nNever run \`halt\`.\n`, 3)),
    ];
  } finally {
    await Promise.all([db.$disconnect(), server.stop()]);
  }
}

export async function slowestCheck(url: string, isOver: () => boolean): Promise<number> {
  let slowest = 0;
  do {
    const ms = await timed(async () => {
      const response = await fetch(`${url}/api/health`);
      if (!response.ok) throw new Error(`The health check answered ${response.status}.`);
      await response.text();
    });
    slowest = Math.max(slowest, ms);
    await setTimeout(BETWEEN_CHECKS_MS);
  } while (!isOver());
  return slowest;
}
