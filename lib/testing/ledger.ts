// A database with a ledger, and stand-ins for models whose answer a test decides.
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { createStore } from "@/lib/platform/db";
import { openDatabase, readMigrations } from "@/lib/platform/storage";
import { type Attribution, metered, saveBudget, savePrice } from "@/lib/team/spend";
import { databaseOf, PACKAGE_ROOT } from "./database";
import { scratchFolder } from "./scratch-folder";

export const MIGRATIONS = readMigrations(PACKAGE_ROOT);

/** At $10,000 a million tokens, a token is a cent: this holds $1.00 and costs $0.40. */
const REQUEST = { messages: [], schema: {}, maxTokens: 48 };
export const USAGE = { promptTokens: 30, completionTokens: 10 };
const REVIEW = { tier: 3, provider: "anthropic", purpose: "live" } as const;
const LOCAL = { tier: 1, provider: "ollama", purpose: "live" } as const;

export async function openLedger(budget = {}) {
  const dataDir = scratchFolder();
  const url = await databaseOf(dataDir);
  const db = url
    ? await (
        await import("@/lib/platform/postgres/open")
      ).openPostgres({ url, dataDir, packageRoot: PACKAGE_ROOT })
    : openDatabase(join(dataDir, "belay.db"), MIGRATIONS);
  onTestFinished(() => db.$disconnect());
  const store = createStore(db);
  const admin = await db.user.create({
    data: { id: "ada", name: "Ada", role: "admin", email: "ada@example.com" },
  });
  const price = { perMillionIn: 10_000, perMillionOut: 10_000 };
  await savePrice(store, admin, { provider: "anthropic", model: "dear", ...price });
  await saveBudget(store, admin, { timeZone: "UTC", ...budget });

  const sent = vi.fn(async () => ({ content: "{}", ending: "complete", ...USAGE }));
  const model = (attribution: Partial<Attribution> = {}, name = "dear") => {
    const { provider, ...why } = { ...(attribution.tier === 1 ? LOCAL : REVIEW), ...attribution };
    return metered(store, why, { name, provider, countPrompt: () => 50, chat: sent });
  };
  return {
    db,
    store,
    admin,
    sent,
    call: (attribution?: Partial<Attribution>, name?: string) =>
      model(attribution, name).chat(REQUEST),
    rows: () => db.modelCall.findMany({ orderBy: { id: "asc" } }),
    events: (type: string) => db.event.findMany({ where: { type }, orderBy: { seq: "asc" } }),
  };
}

export function travelTo(time: string) {
  vi.setSystemTime(time);
  onTestFinished(() => void vi.useRealTimers());
}
