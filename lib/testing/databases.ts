// A real PostgreSQL, MariaDB or SQLite database, and the commands with which an operator would reach it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@/lib/engine/shell/quote";
import { serveLoopback } from "./loopback";
import { startPostgres } from "./postgres";

const MARIADB = "/usr/sbin/mariadbd";

export const DIALECTS = ["postgres", "mysql", "sqlite"] as const;
export type Dialect = (typeof DIALECTS)[number];
export type TestDatabase = Awaited<ReturnType<typeof startDatabase>>;

export const hasMariadb = () => existsSync(MARIADB);

/** Its database is called `shop`. Call it only inside the sandbox. */
export async function startDatabase(dialect: Dialect, folder: string) {
  const { client, option, bare, close } = await { postgres, mysql, sqlite }[dialect](folder);
  const shell = (command: string, input = "") =>
    execFileSync("bash", ["-c", command], { cwd: folder, input, stdio: "pipe" }).toString().trim();
  return {
    ...{ dialect, folder, client, shell, close },
    command: (sql: string) => `${client} ${option} ${quote(sql)}`,
    /** Its bare output. */
    run: (sql: string) => shell(`${client} ${bare}`, sql),

    /** Runs SQL in a session that stays open, and so keeps its locks. */
    async hold(sql: string) {
      const child = spawn("bash", ["-c", `exec ${client} ${bare}`], { cwd: folder });
      child.stdin.write(`${sql}; SELECT 'held';\n`);
      for (let said = ""; !said.includes("held");) said += await once(child.stdout, "data");
      return async () => void (await Promise.all([once(child, "close"), child.stdin.end()]));
    },
  };
}

async function postgres(folder: string) {
  const { url, close } = await startPostgres(folder);
  execFileSync("psql", [url, "-qc", "CREATE DATABASE shop"]);
  const client = `psql -h 127.0.0.1 -p ${new URL(url).port} -U belay shop`;
  return { client, option: "-c", bare: "-XAtq -v ON_ERROR_STOP=1", close };
}

async function mysql(folder: string) {
  const spare = await serveLoopback(() => undefined);
  const { port } = new URL(spare.url);
  await spare.close();
  const settings = ["--no-defaults", `--datadir=${join(folder, "mariadb")}`];
  const quick = ["--innodb-flush-log-at-trx-commit=0", "--innodb-use-native-aio=0"];
  execFileSync(
    "mariadb-install-db",
    [...settings, ...quick, "--auth-root-authentication-method=normal", "--skip-test-db"],
    { stdio: "pipe" },
  );
  const place = [
    `--port=${port}`,
    "--bind-address=127.0.0.1",
    `--socket=${join(folder, "socket")}`,
  ];
  const child = spawn(MARIADB, [...settings, ...quick, ...place]);
  const closed = once(child, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on(
      "data",
      (chunk) => /ready for connections/.test((log += chunk)) && resolve(null),
    );
    void closed.then(() => reject(new Error(`MariaDB did not start:\n${log}`)));
  });
  const login = `mariadb -h 127.0.0.1 -P ${port} -u root`;
  execFileSync("bash", ["-c", `${login} -e 'CREATE DATABASE shop'`]);
  const close = async () => void (child.kill("SIGKILL") && (await closed));
  return { client: `${login} shop`, option: "-e", bare: "-BNn", close };
}

async function sqlite(folder: string) {
  writeFileSync(join(folder, "shop.db"), "");
  const client = "sqlite3 -cmd 'PRAGMA foreign_keys = ON' shop.db";
  return { client, option: "", bare: "", close: async () => undefined };
}
