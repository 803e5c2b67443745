// Does ahead of time what a task would otherwise wait for, and gives way to any task under way.
import { setTimeout } from "node:timers/promises";
import { isBelayError } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { getHost, type Host, keeperOf } from "@/lib/platform/db";
import { giveWay, hasTask } from "@/lib/platform/jobs";
import { unlessAborted } from "@/lib/platform/models";
import {
  chooseRules,
  lastSeen,
  maskAhead,
  mutedExamples,
  onRulesInForce,
  openEmbedder,
  vectorOf,
  type VersionedRules,
} from "@/lib/policy/rulebook";
import { openModel } from "@/lib/team/settings";
import { metered, PLANNER } from "@/lib/team/spend";
import { choosePlanner } from "./choose";
import { readPlannerScore, testPlanner } from "./investigator/score";
import { stablePrefix } from "./prompt";

const FREQUENT_TASKS = 10;
/** Lets the first page go first, and makes one job of a burst of edits. */
const SETTLE_MS = 1000;

interface Warming {
  stop(): Promise<void>;
}

interface HostRules {
  hostId: Host["id"];
  rules: VersionedRules;
}

/** Warms every host whenever the model becomes ready, and one host whenever its rules change. */
export function startWarming(ctx: Context, settleMs: number = SETTLE_MS): Warming {
  const stopping = new AbortController();
  const { signal } = stopping;
  let due = new Set<Host["id"] | "all">();
  let work = Promise.resolve();

  async function warmDue(): Promise<void> {
    await setTimeout(settleMs, undefined, { signal }).catch(() => undefined);
    const taken = due;
    due = new Set();
    if (signal.aborted || ctx.models.status().state !== "ready") return;
    const hosts = (await lastSeen(ctx))
      .filter(({ host }) => host.kind !== "external")
      .filter(({ host }) => taken.has("all") || taken.has(keeperOf(host)))
      .map(({ host, inForce }) => ({ hostId: host.id, rules: inForce.rules }));

    await sendPrefix(ctx, hosts, signal);
    // An embedding model that fails may have pushed the planner out of memory first.
    await embedSections(ctx, hosts, signal).catch(() => sendPrefix(ctx, hosts, signal));
    await chooseForFrequentTasks(ctx, hosts, signal);
    // Last, as it takes minutes on a small machine. It leaves its own prompts in the cache.
    if (await readPlannerScore(ctx.db, (await openModel(ctx, signal)).digest)) return;
    await testPlanner(ctx, signal);
    await sendPrefix(ctx, hosts, signal);
  }

  function schedule(what: Host["id"] | "all"): void {
    if (due.size === 0) {
      work = work.then(warmDue).catch((error: unknown) => {
        // A task meets the same trouble, and reports it.
        if (!isBelayError(error) && !signal.aborted) console.error(error);
      });
    }
    due.add(what);
  }

  const subscriptions = [
    onRulesInForce(ctx, (host) => schedule(host.id)),
    ctx.models.onChange(({ state }) => state === "ready" && schedule("all")),
  ];
  ctx.warmAgain = () => schedule("all");
  schedule("all");
  return {
    stop() {
      for (const unsubscribe of subscriptions) unsubscribe();
      stopping.abort();
      return work;
    },
  };
}

/** Ollama holds one prefix, so it gets that of the host which last had a task, or the newest. */
async function sendPrefix(ctx: Context, hosts: HostRules[], signal: AbortSignal): Promise<void> {
  const last = await ctx.db.run.findFirst({
    where: { kind: "task", hostId: { in: hosts.map(({ hostId }) => hostId) } },
    orderBy: { id: "desc" },
    select: { hostId: true },
  });
  const [newest] = hosts.toSorted((a, b) => b.hostId - a.hostId);
  const host = hosts.find(({ hostId }) => hostId === last?.hostId) ?? newest;
  if (!host) return;
  const warmUp = { ...PLANNER, hostId: host.hostId, taskType: "warm-up" };
  const opened = await openModel(ctx, signal);
  // A hosted model would be paid to read it.
  if (opened.provider) return;
  const model = metered(ctx, warmUp, opened);
  // An open task has its own, longer prompt in that cache, and will need it again.
  if (await hasTask(ctx.db, ["working", "waiting", "running"])) return;
  const rules = await maskAhead(ctx, host.rules);
  const muted = await mutedExamples(ctx, await getHost(ctx.db, host.hostId), rules);
  const { voice } = await choosePlanner(ctx, opened);
  await model.sendAhead(stablePrefix(model, rules, muted, voice), signal);
}

async function embedSections(ctx: Context, hosts: HostRules[], signal: AbortSignal): Promise<void> {
  const embedder = await unlessAborted(openEmbedder(ctx), signal);
  if (!embedder) return;
  const masked = await Promise.all(hosts.map(({ rules }) => maskAhead(ctx, rules)));
  for (const { text } of masked.flatMap(({ sections }) => sections)) {
    await giveWay(ctx.db, signal);
    await unlessAborted(vectorOf(ctx, embedder, text), signal);
  }
}

async function chooseForFrequentTasks(
  ctx: Context,
  hosts: HostRules[],
  signal: AbortSignal,
): Promise<void> {
  const tasks = await ctx.db.run.groupBy({
    by: ["hostId", "title"],
    where: { kind: "task" },
    orderBy: [{ _count: { id: "desc" } }, { _max: { id: "desc" } }],
    take: FREQUENT_TASKS,
  });
  for (const { hostId, title } of tasks) {
    const host = hosts.find((it) => it.hostId === hostId);
    await giveWay(ctx.db, signal);
    if (host) await chooseRules(ctx, host.rules, title);
  }
}

declare module "@/lib/platform/context" {
  interface Context {
    /** Takes up what could not be done before, such as the planner's test. Unset without a worker. */
    warmAgain?: () => void;
  }
}
