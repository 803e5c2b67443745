import { setTimeout } from "node:timers/promises";
import { groupBy } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, isRuleSet, keeperOf, listRuledHosts } from "@/lib/platform/db";
import type { Chore } from "@/lib/platform/jobs";
import { readDisk } from "./disk";
import { rulesInForce } from "./in-force";
import { joinKeepers } from "./point-at";
import { findCurrent } from "./reconcile";
import type { RulesListener } from "./state";

const POLL_MS = 2000;
/** Large rules or a slow disk are read less often, so that watching takes a twentieth of the time. */
const REST_PER_WORK = 20;
const MAX_REST_MS = 30_000;
/** An editor may be halfway through saving. */
const SETTLE_MS = 200;

/** Notices edits that no run or page has met. It polls, as file events miss network disks and links. */
export function watchRules(ctx: Context): Chore {
  return {
    everyMs: POLL_MS,
    async round(stopping) {
      const sharing = groupBy(await listRuledHosts(ctx.db), keeperOf);
      const hosts = [...sharing.values()].flatMap((sharers) => sharers.slice(0, 1));
      const readingMs = await Promise.all(hosts.map((host) => look(ctx, host, stopping)));
      const joinable = hosts.filter((it) => it.kind !== "practice" && !isRuleSet(it));
      for (const [first, ...others] of groupBy(joinable, (it) => it.rulesFile).values())
        for (const other of others)
          if (first) await joinKeepers(ctx, keeperOf(first), keeperOf(other));
      await rest(Math.min(Math.max(0, ...readingMs) * REST_PER_WORK, MAX_REST_MS), stopping);
    },
  };
}

/** Takes in any edit of the host's rules. Returns how long reading them from disk took. */
async function look(ctx: Context, host: Host, stopping: AbortSignal): Promise<number> {
  const startedAt = Date.now();
  const { fingerprint } = await readDisk(host.rulesFile);
  const readingMs = Date.now() - startedAt;
  if (await findCurrent(ctx, keeperOf(host), fingerprint)) return readingMs;
  if (ctx.rulebook.known.has(keeperOf(host))) await rest(SETTLE_MS, stopping);
  await rulesInForce(ctx, host);
  return readingMs;
}

function rest(ms: number, signal: AbortSignal): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => undefined);
}

/**
 * Calls `listener`, which must not throw, when a keeper's rules are first seen by this process and
 * whenever their `version` changes. Returns a function that unsubscribes.
 */
export function onRulesInForce({ rulebook }: Context, listener: RulesListener): () => void {
  rulebook.listeners.add(listener);
  return () => rulebook.listeners.delete(listener);
}
