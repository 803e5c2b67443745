import type { Store } from "@/lib/db/store";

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
  function poll(): void {
    claiming = claiming.then(claim).catch(console.error);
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
