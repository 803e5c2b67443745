// One process's share of the reviews, all at once, through the real meter and the real SDK.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { review } from "@/lib/agents/advisers/reviewer";
import { QUESTIONS } from "@/lib/agents/advisers/trial";
import { connect } from "@/lib/db/open";
import { createStore } from "@/lib/db/store";
import { isBelayError } from "@/lib/errors";
import { openHostedModel } from "@/lib/models/hosted/open";
import { metered } from "@/lib/spend/meter";

export const REVIEWS_EACH = 100;

const RULES = "examples/practice/AGENTS.md";
const RETRY_MS = 1000;
const APART_MS = 10;

/** `apiKey` tells the provider which process is calling. */
export async function makeReviews(file: string, baseUrl: string, apiKey: string): Promise<void> {
  const store = createStore(connect(file));
  const provider = "anthropic";
  const endpoint = { model: "claude-sonnet-5-6", baseUrl, apiKey, timeoutMs: 60_000 };
  const hosted = await openHostedModel({ provider, ...endpoint });
  const model = metered(store, { tier: 3, provider, purpose: "live" }, hosted);
  const documents = [{ file: RULES, text: readFileSync(RULES, "utf8") }];

  /** A refused review tries again while a hold may yet give room back, to press on the cap. */
  async function press(index: number): Promise<void> {
    const { subject } = QUESTIONS[index % QUESTIONS.length]!;
    try {
      await review(model, { ...subject, task: null, guardReasons: [], documents });
    } catch (error) {
      if (!isBelayError(error, "over_budget")) throw error;
      if ((await store.db.modelCall.count({ where: { charge: "held" } })) === 0) return;
      await setTimeout(RETRY_MS);
      await press(index);
    }
  }

  process.send?.("ready");
  await once(process, "message");
  process.disconnect();
  // A little apart, or one process would keep SQLite's lock until it had taken all the room.
  const starts = Array.from({ length: REVIEWS_EACH }, (_, at) => setTimeout(at * APART_MS, at));
  await Promise.all(starts.map((start) => start.then(press)));
  await store.db.$disconnect();
}
