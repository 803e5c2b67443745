import { setTimeout } from "node:timers/promises";
import type { RunStatus, Tx } from "@/lib/platform/db";

const GIVE_WAY_MS = 500;

/** Waits while a task is being planned. Ollama answers one call at a time, and a task comes first. */
export async function giveWay(db: Tx, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  while (await hasTask(db, ["working"])) await setTimeout(GIVE_WAY_MS, undefined, { signal });
}

export async function hasTask(db: Tx, statuses: RunStatus[]): Promise<boolean> {
  return (await db.run.count({ where: { kind: "task", status: { in: statuses } } })) > 0;
}
