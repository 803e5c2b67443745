// One process's share of the reviews, all at once, through the real meter and the real SDK.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Dossier, QUESTIONS, review } from "@/lib/agents/advisers";
import { isBelayError } from "@/lib/base";
import { createStore } from "@/lib/platform/db";
import { openHostedModel } from "@/lib/platform/models";
import { connectSqlite } from "@/lib/platform/storage";
import { metered } from "@/lib/team/spend";

export const REVIEWS_EACH = 100;

const RULES = "examples/practice/AGENTS.md";
const RETRY_MS = 1000;
const APART_MS = 10;

/** `apiKey` tells the provider which process is calling. */
export async function makeReviews(file: string, baseUrl: string, apiKey: string): Promise<void> {
  const store = createStore(connectSqlite(file));
  const provider = "anthropic";
  const endpoint = { model: "claude-sonnet-5-6", baseUrl, apiKey, timeoutMs: 60_000 };
  const hosted = await openHostedModel({ provider, ...endpoint });
  const model = metered(store, { tier: 3, purpose: "live" }, hosted);
  const documents = [{ file: RULES, text: readFileSync(RULES, "utf8") }];

  /** A refused review tries again while a hold may yet give room back, to press on the cap. */
  async function press(subject: Dossier): Promise<void> {
    try {
      await review(model, { ...subject, task: null, guardReasons: [], documents });
    } catch (error) {
      if (!isBelayError(error, "over_budget")) throw error;
      if ((await store.db.modelCall.count({ where: { charge: "held" } })) === 0) return;
      await setTimeout(RETRY_MS);
      await press(subject);
    }
  }

  process.send?.("ready");
  await once(process, "message");
  process.disconnect();
  // A little apart, or one process would keep SQLite's lock until it had taken all the room.
  const subjects = Array.from({ length: REVIEWS_EACH }).flatMap(
    (_, at) => QUESTIONS[at % QUESTIONS.length]?.subject ?? [],
  );
  await Promise.all(subjects.map((subject, at) => setTimeout(at * APART_MS, subject).then(press)));
  await store.db.$disconnect();
}
