import type { Store } from "@/lib/platform/db";

/**
 * Claims work now, after each change of state and at intervals, never twice at once. The function
 * that it returns ends that, and resolves when the last claim has.
 */
export function startPolling(
  store: Store,
  intervalMs: number,
  claim: () => Promise<void>,
): () => Promise<void> {
  let claiming: Promise<void> = Promise.resolve();
  let isQueued = false;
  /** One claim sees all the changes that came before it began. */
  function poll(): void {
    if (isQueued) return;
    isQueued = true;
    claiming = claiming
      .then(() => {
        isQueued = false;
        return claim();
      })
      .catch(console.error);
  }

  const unsubscribe = store.onChange((change) => change === "state" && poll());
  const timer = setInterval(poll, intervalMs);
  poll();
  return () => {
    unsubscribe();
    clearInterval(timer);
    return claiming;
  };
}
