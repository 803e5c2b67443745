import { randomUUID } from "node:crypto";
import type pg from "pg";
import { oneAtATime } from "@/lib/base";
import type { Announcement, Peers, TakeJob } from "@/lib/platform/db";
import { openClient, openPool, SILENCE_MS } from "./connection";
import { takeJobs } from "./queue";

const RECONNECT_MS = 1000;
/** A connection that died unnoticed would miss announcements, such as that of a cancel. */
const PING_MS = 3000;

export async function joinPeers(url: string): Promise<Peers> {
  const peers = new PostgresPeers(url);
  await peers.connect();
  return peers;
}

class PostgresPeers implements Peers {
  private readonly name = randomUUID();
  private readonly listeners: ((change: Announcement) => void)[] = [];
  /** Apart from the pool for queries, which the holder of a lock must still find free. */
  private readonly locks: pg.Pool;
  /** The connection on which changes are told and heard. */
  private line?: pg.Client;
  private hasLeft = false;
  private retry?: NodeJS.Timeout;
  private readonly untold = new Set<Announcement>();
  private readonly inTurn = oneAtATime();

  constructor(private readonly url: string) {
    this.locks = openPool(url, 3, SILENCE_MS);
  }

  async connect(): Promise<void> {
    const line = await openClient(this.url, 3 * PING_MS);
    line.on("notification", ({ payload = "" }) => {
      const [from, change] = payload.split(" ");
      if (from !== this.name) this.hear(change === "progress" ? change : "state");
    });
    try {
      await line.query("LISTEN belay");
    } catch (error) {
      await line.end();
      throw error;
    }
    if (this.hasLeft) return line.end();
    const ping = (): void => void this.onLine(() => line.query("SELECT 1")).catch(() => undefined);
    const pings = setInterval(ping, PING_MS);
    this.line = line.once("end", () => {
      clearInterval(pings);
      this.reconnect();
    });
  }

  /** Changes that come before the last was sent are sent as one. */
  tell(change: Announcement): void {
    if (this.untold.has(change)) return;
    this.untold.add(change);
    this.onLine((line) => {
      this.untold.delete(change);
      return line?.query("SELECT pg_notify('belay', $1)", [`${this.name} ${change}`]);
    }).catch(() => undefined);
  }

  listen(listener: (change: Announcement) => void): void {
    this.listeners.push(listener);
  }

  async exclusively<T>(names: string | string[], work: () => Promise<T>): Promise<T> {
    const client = await this.locks.connect();
    try {
      for (const name of [names].flat())
        await client.query("SELECT pg_advisory_lock(hashtext($1))", [`belay: ${name}`]);
      return await work();
    } finally {
      await client.query("SELECT pg_advisory_unlock_all()").then(
        () => client.release(),
        (error: Error) => client.release(error),
      );
    }
  }

  takeJobs(tasks: Record<string, TakeJob>): Promise<() => Promise<void>> {
    return takeJobs(this.url, tasks);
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

  private hear(change: Announcement): void {
    for (const listener of this.listeners) listener(change);
  }

  private reconnect(): void {
    this.line = undefined;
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
