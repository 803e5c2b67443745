// A real PostgreSQL on loopback.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { withClient } from "@/lib/platform/postgres";
import { serveLoopback } from "./loopback";

const DEBIAN = "/usr/lib/postgresql";

function findPrograms() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN) : [];
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    ...versions.map((version) => join(DEBIAN, version, "bin")),
  ];
  return folders.find((folder) => existsSync(join(folder, "initdb")));
}

export const hasPostgres = () => findPrograms() !== undefined;
/** It refuses to run as root, which nobody is in the sandbox. */
export const canServePostgres = () => hasPostgres() && process.env.BELAY_TEST_SANDBOX === "1";

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

export async function startPostgres(folder: string) {
  const [data, passwd] = [join(folder, "postgres"), join(folder, "passwd")];
  // initdb wants a name for the sandbox's user.
  writeFileSync(passwd, "ops:x:1000:1000::/tmp:/bin/sh\n");
  execFileSync("bwrap", [
    ...["--dev-bind", "/", "/", "--ro-bind", passwd, "/etc/passwd"],
    ...[join(findPrograms()!, "initdb"), "-D", data, "-U", "belay", "-A", "trust"],
    ...["--no-sync", "--encoding=UTF8", "--locale=C", "--wal-segsize=1"],
  ]);
  const spare = await serveLoopback(() => undefined);
  const { port } = new URL(spare.url);
  await spare.close();

  async function listen() {
    // A zone other than UTC shows any time that is left to the server.
    const all = [`port=${port}`, "unix_socket_directories=", "timezone=Asia/Tokyo"];
    const child = spawn(join(findPrograms()!, "postgres"), [
      "-D",
      data,
      ...all.map((it) => `--${it}`),
    ]);
    const closed = once(child, "close");
    let log = "";
    await new Promise((resolve, reject) => {
      child.stderr.on(
        "data",
        (chunk) => (log += chunk) && /ready to accept/.test(chunk) && resolve(null),
      );
      void closed.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)));
    });
    return async () => {
      // As in a crash: nothing is shut down in order.
      child.kill("SIGQUIT");
      await closed;
    };
  }

  let stop = await listen();
  return {
    url: `postgres://belay@127.0.0.1:${port}/postgres`,
    close: () => stop(),
    async restart() {
      await stop();
      stop = await listen();
    },
  };
}

/** Returns the address of a new, empty database. */
export async function createDatabase(serverUrl: string) {
  const name = `belay_${randomUUID().replaceAll("-", "")}`;
  await withClient(serverUrl, (client) => client.query(`CREATE DATABASE ${name}`));
  return new URL(`/${name}`, serverUrl).href;
}

export async function dropDatabase(url: string) {
  const drop = `DROP DATABASE ${new URL(url).pathname.slice(1)} WITH (FORCE)`;
  await withClient(new URL("/postgres", url).href, (client) => client.query(drop));
}
