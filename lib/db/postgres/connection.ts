import pg from "pg";
import { BelayError, isBelayError, messageOf, systemCode } from "@/lib/errors";

const SESSION = [
  "search_path=public",
  // "This command has started" must survive a power cut, whatever the server's default.
  "synchronous_commit=on",
  // A machine that vanishes sends no goodbye, and its locks must not outlive it for long.
  "tcp_keepalives_idle=10",
  "tcp_keepalives_interval=5",
  "tcp_keepalives_count=3",
];

export function configOf(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: "belay",
    options: SESSION.map((setting) => `-c ${setting}`).join(" "),
    connectionTimeoutMillis: 30_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

/** A connection that breaks fails its next query. Without a listener it would end the process. */
export function openPool(url: string, max: number): pg.Pool {
  return new pg.Pool({ ...configOf(url), max })
    .on("error", () => undefined)
    .on("connect", (client) => client.on("error", () => undefined));
}

/** Gives `use` a connection of its own, and explains any failure. Its locks end with it. */
export async function withClient<T>(
  url: string,
  use: (client: pg.Client) => Promise<T>,
): Promise<T> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client(configOf(url)).on("error", () => undefined);
    await client.connect();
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
