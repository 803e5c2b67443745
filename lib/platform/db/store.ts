import type { Prisma, PrismaClient } from "./generated/client";
import type { Announcement, Peers } from "./peers";

export type Tx = Prisma.TransactionClient;

export const TRANSACTION_OPTIONS = { maxWait: 30_000, timeout: 30_000 };

export interface Store {
  db: PrismaClient;
  /** Only with PostgreSQL. */
  peers?: Peers;
  /** Runs `work` in one transaction, then tells the listeners. No model or network call inside. */
  transact<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  announce(change: Announcement): void;
  /** Returns a function that unsubscribes. */
  onChange(listener: (change: Announcement) => void): () => void;
}

export function createStore(db: PrismaClient, peers?: Peers): Store {
  const listeners = new Set<(change: Announcement) => void>();
  const hear = (change: Announcement): void => listeners.forEach((listener) => listener(change));
  const announce = (change: Announcement): void => {
    hear(change);
    peers?.tell(change);
  };
  peers?.listen(hear);
  return {
    db,
    peers,
    announce,
    async transact(work) {
      const result = await db.$transaction(work);
      announce("state");
      return result;
    },
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
