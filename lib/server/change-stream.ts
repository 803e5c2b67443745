import type { Store } from "@/lib/db/store";

const HEARTBEAT_MS = 15_000;

/** Server-sent events that say only that something changed. Pages then ask for what they may see. */
export function streamChanges(
  store: Store,
  mayListen: () => Promise<boolean>,
): ReadableStream<Uint8Array> {
  let end = (): void => undefined;
  return new ReadableStream({
    start(controller) {
      let isOpen = true;
      const send = (text: string): void => {
        if (isOpen) controller.enqueue(new TextEncoder().encode(`${text}\n\n`));
      };
      const beat = async (): Promise<void> => {
        if (await mayListen().catch(() => false)) return send(": still here");
        if (isOpen) controller.close();
        end();
      };
      const unsubscribe = store.onChange((change) => send(`data: ${change}`));
      const heartbeat = setInterval(() => void beat(), HEARTBEAT_MS);
      end = () => {
        isOpen = false;
        unsubscribe();
        clearInterval(heartbeat);
      };
      // The page may have missed something before it connected.
      send("retry: 1000\ndata: state");
    },
    cancel: () => end(),
  });
}
