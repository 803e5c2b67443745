import type { Prisma, PrismaClient } from "./generated/client";

export type Tx = Prisma.TransactionClient;

/** `state`: something was recorded. `progress`: live output or a download moved on. */
export type Change = "state" | "progress";

export interface Store {
  db: PrismaClient;
  /** Runs `work` in one transaction, then tells the listeners. No model or network call inside. */
  transact<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  announce(change: Change): void;
  /** Returns a function that unsubscribes. */
  onChange(listener: (change: Change) => void): () => void;
}

export function createStore(db: PrismaClient): Store {
  const listeners = new Set<(change: Change) => void>();
  const announce = (change: Change): void => listeners.forEach((listener) => listener(change));
  return {
    db,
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
