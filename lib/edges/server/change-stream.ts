import { setImmediate } from "node:timers/promises";
import { type Arrival, listArrivals } from "@/lib/insight/views";
import type { Store } from "@/lib/platform/db";

const HEARTBEAT_MS = 15_000;

const nextReads = new WeakMap<Store, Promise<Arrival[]>>();

/**
 * Server-sent events that say that something changed, for pages to ask for what they may see. A new
 * request for approval is sent along, as the last of many pages is a while in coming.
 */
export function streamChanges(
  store: Store,
  mayListen: () => Promise<boolean>,
): ReadableStream<Uint8Array> {
  let end = (): void => undefined;
  return new ReadableStream({
    start(controller) {
      let isOpen = true;
      let newestSent = 0;
      const send = (text: string): void => {
        if (isOpen) controller.enqueue(new TextEncoder().encode(`${text}\n\n`));
      };
      const sendIfAllowed = async (text: string): Promise<void> => {
        if (await mayListen().catch(() => false)) return send(text);
        if (isOpen) controller.close();
        end();
      };
      const sendArrivals = async (): Promise<void> => {
        const arrivals = (await readForAll(store)).filter(({ id }) => id > newestSent);
        newestSent = arrivals.at(-1)?.id ?? newestSent;
        if (arrivals.length > 0)
          await sendIfAllowed(`event: arrivals\ndata: ${JSON.stringify(arrivals)}`);
      };
      const unsubscribe = store.onChange((change) => {
        send(`data: ${change}`);
        // After a failure the page's own render brings them, or says what is wrong.
        if (change === "state") sendArrivals().catch(() => undefined);
      });
      const heartbeat = setInterval(() => void sendIfAllowed(": still here"), HEARTBEAT_MS);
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

/** One read for all the streams that ask before it begins. */
function readForAll(store: Store): Promise<Arrival[]> {
  const read =
    nextReads.get(store) ??
    setImmediate().then(() => {
      nextReads.delete(store);
      return listArrivals(store.db);
    });
  nextReads.set(store, read);
  return read;
}
