import type { EventEmitter } from "node:events";
import { Socket } from "node:net";
import pg from "pg";
import { BelayError, isBelayError, messageOf, systemCode } from "@/lib/base";

/** Set on each connection, as a pooler refuses start-up options and a URL would replace them. */
const SESSION = [
  "search_path = public",
  // "This command has started" must survive a power cut, whatever the server's default.
  "synchronous_commit = on",
  // A machine that vanishes sends no goodbye, and its locks must not outlive it for long.
  "tcp_keepalives_idle = 10",
  "tcp_keepalives_interval = 5",
  "tcp_keepalives_count = 3",
];

/** Longer than a writer can keep others waiting, and than a pool keeps an idle connection. */
export const SILENCE_MS = 40_000;

/** With `silenceMs`, a connection on which nothing moves for that long is given up. */
function configOf(url: string, silenceMs: number = 0): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: "belay",
    connectionTimeoutMillis: 30_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    stream() {
      const socket = new Socket();
      return socket.setTimeout(silenceMs).on("timeout", () => socket.destroy());
    },
  };
}

/** A connection that breaks fails its next query. Without a listener it would end the process. */
function surviveErrors(source: EventEmitter): void {
  source.on("error", () => undefined);
}

async function prepare(client: pg.ClientBase): Promise<void> {
  surviveErrors(client);
  await client.query(SESSION.map((setting) => `SET ${setting}`).join("; "));
}

export function openPool(url: string, max: number, silenceMs?: number): pg.Pool {
  const pool = new pg.Pool({ ...configOf(url, silenceMs), max, onConnect: prepare });
  surviveErrors(pool);
  // The queue engine warns of a pool that has no listener for this.
  return pool.on("connect", surviveErrors);
}

export async function openClient(url: string, silenceMs?: number): Promise<pg.Client> {
  const client = new pg.Client(configOf(url, silenceMs));
  surviveErrors(client);
  try {
    await client.connect();
    await prepare(client);
    return client;
  } catch (error) {
    await client.end();
    throw error;
  }
}

/** Gives `use` a connection of its own, and explains any failure. Its locks end with it. */
export async function withClient<T>(
  url: string,
  use: (client: pg.Client) => Promise<T>,
): Promise<T> {
  let client: pg.Client | undefined;
  try {
    client = await openClient(url);
    return await use(client);
  } catch (cause) {
    if (isBelayError(cause)) throw cause;
    throw new BelayError(
      "unavailable",
      `${nameDatabase(url)} cannot be used (${messageOf(cause) || systemCode(cause)}). Check ` +
        "DATABASE_URL, that the server runs and has room, and that this user owns the database.",
      { cause },
    );
  } finally {
    await client?.end();
  }
}

/** Without its login. */
export function nameDatabase(url: string): string {
  const parsed = URL.parse(url);
  // An unescaped `/` in a password puts the rest of it in the path.
  if (!parsed || parsed.pathname.includes("@")) return "The PostgreSQL database";
  return `The PostgreSQL database ${parsed.host}${parsed.pathname}`;
}
