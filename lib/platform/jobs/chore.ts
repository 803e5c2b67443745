import type { Store } from "@/lib/platform/db";

/** Work that is done again and again. Its rounds never overlap, and one that fails is logged. */
export interface Chore {
  everyMs: number;
  /** The first round comes after `everyMs`, rather than at once. */
  startsLate?: boolean;
  /** A round also follows each change that any process records. */
  followsChanges?: boolean;
  round(stopping: AbortSignal): Promise<unknown>;
  /** Called when the chore is stopped, after its last round. */
  finish?(): Promise<unknown>;
}

export interface Worker {
  /** Begins nothing more, tells the work in hand to stop, and resolves when it has. */
  stop(): Promise<void>;
}

/** `again` asks for one more round. All who ask before it begins share that round. */
export function startChore(store: Store, chore: Chore): Worker & { again(): void } {
  const stopping = new AbortController();
  let rounds: Promise<void> | undefined;
  let isWanted = false;

  async function doRounds(): Promise<void> {
    while (isWanted && !stopping.signal.aborted) {
      isWanted = false;
      await chore.round(stopping.signal).catch(console.error);
    }
    rounds = undefined;
  }
  function again(): void {
    isWanted = true;
    rounds ??= Promise.resolve().then(doRounds);
  }

  const timer = setInterval(() => rounds ?? again(), chore.everyMs);
  const unsubscribe = chore.followsChanges
    ? store.onChange((change) => change === "state" && again())
    : undefined;
  if (!chore.startsLate) again();
  return {
    again,
    async stop() {
      clearInterval(timer);
      unsubscribe?.();
      stopping.abort();
      await rounds;
      await chore.finish?.().catch(console.error);
    },
  };
}
