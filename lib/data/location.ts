// Which database a data folder belongs to. Once it has one, DATABASE_URL alone never changes that.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { BelayError } from "@/lib/errors";
import { databaseFile } from "./folder";

type Env = Record<string, string | undefined>;

/** A PostgreSQL database, its data folder, and the Belay that opens them. */
export interface Place {
  url: string;
  dataDir: string;
  packageRoot: string;
}

/** Says that the database is PostgreSQL, and names the machine that local hosts are on. */
export function postgresFile(dataDir: string): string {
  return join(dataDir, "postgres");
}

export function usesPostgres(dataDir: string): boolean {
  return existsSync(postgresFile(dataDir));
}

export function usesSqlite(dataDir: string): boolean {
  const size = statSync(databaseFile(dataDir), { throwIfNoEntry: false })?.size ?? 0;
  return size > 0 && !usesPostgres(dataDir);
}

/** The address of the folder's PostgreSQL database, or undefined for SQLite. */
export function findPostgres(dataDir: string, env: Env): string | undefined {
  const url = readPostgresUrl(env);
  if (url || !usesPostgres(dataDir)) return usesSqlite(dataDir) ? undefined : url;
  throw new BelayError(
    "invalid",
    `The data of ${dataDir} is in PostgreSQL. Set DATABASE_URL to postgres://USER:PASSWORD@HOST/NAME.`,
  );
}

/** An environment file may leave quotes around it. */
export function readPostgresUrl(env: Env): string | undefined {
  const url = env.DATABASE_URL?.trim().replace(/^(["'])(.*)\1$/, "$2") ?? "";
  return /^postgres(?:ql)?:\/\//i.test(url) ? url : undefined;
}

export function markAsPostgres(dataDir: string): void {
  writeFileSync(postgresFile(dataDir), `${hostname()}\n`, { mode: 0o600, flush: true });
}

/** The machine that local hosts are on, if that is not this one. */
export function findDistantHome(dataDir: string): string | undefined {
  if (!usesPostgres(dataDir)) return undefined;
  const home = readFileSync(postgresFile(dataDir), "utf8").trim();
  return home.toLowerCase() === hostname().toLowerCase() ? undefined : home || "(no name)";
}
