import { randomUUID } from "node:crypto";
import pg from "pg";
import { oneAtATime } from "@/lib/one-at-a-time";
import type { Change, Peers } from "../peers";
import { configOf, openPool } from "./connection";
import { takeRuns } from "./queue";

const RECONNECT_MS = 1000;

export async function joinPeers(url: string): Promise<Peers> {
  const peers = new PostgresPeers(url);
  await peers.connect();
  return peers;
}

class PostgresPeers implements Peers {
  private readonly name = randomUUID();
  private readonly listeners: ((change: Change) => void)[] = [];
  /** Apart from the pool for queries, which the holder of a lock must still find free. */
  private readonly locks: pg.Pool;
  /** Listens, tells and holds the lead. */
  private line?: pg.Client;
  private isLeader = false;
  private hasLeft = false;
  private retry?: NodeJS.Timeout;
  private readonly untold = new Set<Change>();
  private readonly inTurn = oneAtATime();

  constructor(private readonly url: string) {
    this.locks = openPool(url, 3);
  }

  async connect(): Promise<void> {
    const line = new pg.Client(configOf(this.url)).on("error", () => undefined);
    line.on("notification", ({ payload = "" }) => {
      const [from, change] = payload.split(" ");
      if (from !== this.name) this.hear(change === "progress" ? change : "state");
    });
    try {
      await line.connect();
      await line.query("LISTEN belay");
    } catch (error) {
      await line.end();
      throw error;
    }
    if (this.hasLeft) return line.end();
    this.line = line.once("end", () => this.reconnect());
  }

  /** Changes that come before the last was sent are sent as one. */
  tell(change: Change): void {
    if (this.untold.has(change)) return;
    this.untold.add(change);
    this.onLine((line) => {
      this.untold.delete(change);
      return line?.query("SELECT pg_notify('belay', $1)", [`${this.name} ${change}`]);
    }).catch(() => undefined);
  }

  listen(listener: (change: Change) => void): void {
    this.listeners.push(listener);
  }

  async exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    const client = await this.locks.connect();
    try {
      await client.query("SELECT pg_advisory_lock(hashtext($1))", [`belay: ${name}`]);
      return await work();
    } finally {
      await client.query("SELECT pg_advisory_unlock_all()").then(
        () => client.release(),
        (error: Error) => client.release(error),
      );
    }
  }

  claimLead(): Promise<boolean> {
    const claim = "SELECT 1 WHERE pg_try_advisory_lock(hashtext('belay: leading'))";
    return this.onLine(
      async (line) => (this.isLeader ||= (await line?.query(claim))?.rowCount === 1),
    );
  }

  takeRuns(take: (runId: number) => Promise<void>): Promise<() => Promise<void>> {
    return takeRuns(this.url, take);
  }

  async leave(): Promise<void> {
    this.hasLeft = true;
    clearTimeout(this.retry);
    await Promise.all([this.onLine((line) => line?.end()), this.locks.end()]);
  }

  /** A connection takes one query at a time. */
  private onLine<T>(use: (line?: pg.Client) => T | Promise<T>): Promise<T> {
    return this.inTurn(() => use(this.line));
  }

  private hear(change: Change): void {
    for (const listener of this.listeners) listener(change);
  }

  private reconnect(): void {
    this.line = undefined;
    this.isLeader = false;
    if (this.hasLeft) return;
    // Either side may have missed something meanwhile.
    const catchUp = (): void => {
      this.hear("state");
      this.tell("state");
    };
    this.retry = setTimeout(
      () => this.connect().then(catchUp, () => this.reconnect()),
      RECONNECT_MS,
    );
  }
}
