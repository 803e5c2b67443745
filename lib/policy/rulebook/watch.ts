import { setTimeout } from "node:timers/promises";
import type { Context } from "@/lib/platform/context";
import { type Host, listHosts } from "@/lib/platform/db";
import { readDisk } from "./disk";
import { rulesInForce } from "./in-force";
import { findCurrent } from "./reconcile";
import type { RulesListener } from "./state";

const POLL_MS = 2000;
/** Large rules or a slow disk are read less often, so that watching takes a twentieth of the time. */
const REST_PER_WORK = 20;
const MAX_POLL_MS = 30_000;

interface Watch {
  stop(): Promise<void>;
}

/** Notices edits that no run or page has met. It polls, as file events miss network disks and links. */
export function watchRules(ctx: Context, pollMs: number = POLL_MS): Watch {
  const stopping = new AbortController();
  const rest = (ms: number): Promise<void> =>
    setTimeout(ms, undefined, { signal: stopping.signal }).catch(() => undefined);

  async function look(host: Host): Promise<number> {
    const startedAt = Date.now();
    const { fingerprint } = await readDisk(host.rulesFile);
    const readingMs = Date.now() - startedAt;
    if (await findCurrent(ctx, host.id, fingerprint)) return readingMs;
    // An editor may be halfway through saving.
    if (ctx.rulebook.known.has(host.id)) await rest(pollMs / 10);
    await rulesInForce(ctx, host);
    return readingMs;
  }

  async function lookAtAll(): Promise<number> {
    return Math.max(...(await Promise.all((await listHosts(ctx.db)).map(look))));
  }

  async function poll(): Promise<void> {
    while (!stopping.signal.aborted) {
      const readingMs = (await lookAtAll().catch(console.error)) ?? 0;
      await rest(Math.min(Math.max(pollMs, readingMs * REST_PER_WORK), MAX_POLL_MS));
    }
  }

  const polling = poll();
  return {
    stop() {
      stopping.abort();
      return polling;
    },
  };
}

/**
 * Calls `listener`, which must not throw, when a host's rules are first seen by this process and
 * whenever their `version` changes. Returns a function that unsubscribes.
 */
export function onRulesInForce({ rulebook }: Context, listener: RulesListener): () => void {
  rulebook.listeners.add(listener);
  return () => rulebook.listeners.delete(listener);
}
