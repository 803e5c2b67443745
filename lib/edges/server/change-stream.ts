import { setImmediate } from "node:timers/promises";
import { stringify } from "devalue";
import { readWaiting } from "@/lib/insight/views";
import type { Store, Tx } from "@/lib/platform/db";

const HEARTBEAT_MS = 15_000;
const NEWEST = 5;

interface Arrival {
  /** The approval's. */
  id: number;
  /** A `StepInRun` as one line, with its dates. */
  card: string;
}

const nextReads = new WeakMap<Store, Promise<Arrival[]>>();
const lastRead = new WeakMap<Store, Arrival[]>();

/**
 * Server-sent events that say that something changed, for pages to ask for what they may see. A new
 * request for approval is sent along whole, as the last of many pages is a while in coming.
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
          await sendIfAllowed(
            arrivals.map(({ card }) => `event: arrival\ndata: ${card}`).join("\n\n"),
          );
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

/** One read for all the streams that ask before it begins. A card is read only once. */
function readForAll(store: Store): Promise<Arrival[]> {
  const read =
    nextReads.get(store) ??
    setImmediate().then(async () => {
      nextReads.delete(store);
      const arrivals = await listArrivals(store.db, lastRead.get(store) ?? []);
      lastRead.set(store, arrivals);
      return arrivals;
    });
  nextReads.set(store, read);
  return read;
}

/** The newest requests that wait, oldest first. */
async function listArrivals(db: Tx, known: Arrival[]): Promise<Arrival[]> {
  const pending = await db.approval.findMany({
    where: { status: "pending" },
    orderBy: { id: "desc" },
    take: NEWEST,
    select: { id: true, step: { select: { runId: true } } },
  });
  const arrivals: Arrival[] = [];
  for (const { id, step } of pending.reverse()) {
    const had = known.find((it) => it.id === id);
    const cards = had ? [] : await readWaiting(db, step.runId);
    arrivals.push(...(had ? [had] : cards.map((card) => ({ id, card: stringify(card) }))));
  }
  return arrivals;
}
