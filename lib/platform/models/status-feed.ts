import type { ModelStatus } from "./types";

const PROGRESS_INTERVAL_MS = 250;

type Listener = (status: ModelStatus) => void;

interface StatusFeed {
  get(): ModelStatus;
  set(status: ModelStatus): void;
  subscribe(listener: Listener): () => void;
}

/** Tells listeners of a new state at once, and of progress within an install a few times a second. */
export function createStatusFeed(initial: ModelStatus): StatusFeed {
  const listeners = new Set<Listener>();
  let current = initial;
  let told = initial;
  let timer: NodeJS.Timeout | undefined;

  function tell(): void {
    clearTimeout(timer);
    timer = undefined;
    if (JSON.stringify(current) === JSON.stringify(told)) return;
    told = current;
    for (const listener of listeners) {
      try {
        listener(told);
      } catch (error) {
        // A broken listener must not end an install.
        console.error(error);
      }
    }
  }

  return {
    get: () => current,
    set(status) {
      current = status;
      if (status.state !== "installing" || told.state !== "installing") tell();
      else timer ??= setTimeout(tell, PROGRESS_INTERVAL_MS);
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
