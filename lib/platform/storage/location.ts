// Which database a data folder belongs to. Once it has one, DATABASE_URL alone never changes that.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { BelayError, decodeText } from "@/lib/base";
import { databaseFile } from "./folder";
import { findLoss, hasJournal, requireNotLost } from "./intact";

type Env = Record<string, string | undefined>;

/** A PostgreSQL database, its data folder, and the Belay that opens them. */
export interface DatabaseLocation {
  url: string;
  dataDir: string;
  packageRoot: string;
}

/** The identity of the folder's PostgreSQL database, and the machine that local hosts are on. */
const bondSchema = z.object({ database: z.string(), home: z.string().trim().min(1) });

export function postgresFile(dataDir: string): string {
  return join(dataDir, "postgres");
}

export function usesPostgres(dataDir: string): boolean {
  return existsSync(postgresFile(dataDir));
}

function usesSqlite(dataDir: string): boolean {
  const size = statSync(databaseFile(dataDir), { throwIfNoEntry: false })?.size ?? 0;
  return size > 0 && !usesPostgres(dataDir);
}

/** The address of the folder's PostgreSQL database, or undefined for SQLite. Throws if that is lost. */
export function findPostgres(dataDir: string, env: Env): string | undefined {
  const url = readPostgresUrl(env);
  // A folder for PostgreSQL has no SQLite files, even if it has lost the file that names its database.
  const mayBePostgres = url && findLoss(dataDir) === "missing" && !hasJournal(dataDir);
  if (!usesPostgres(dataDir) && !mayBePostgres) requireNotLost(dataDir);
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

export function describeBond(database: string): string {
  return JSON.stringify({ database, home: hostname() });
}

export function bindTo(dataDir: string, database: string): void {
  writeFileSync(postgresFile(dataDir), `${describeBond(database)}\n`, { mode: 0o600, flush: true });
}

export function readBond(dataDir: string): z.output<typeof bondSchema> | undefined {
  if (!usesPostgres(dataDir)) return undefined;
  const file = postgresFile(dataDir);
  try {
    return bondSchema.parse(JSON.parse(decodeText(readFileSync(file)).trim()));
  } catch (cause) {
    const form = '{"database": ID, "home": MACHINE}';
    const message = `${file} cannot be read as ${form}. Fix it, or delete it to be told what it should hold.`;
    throw new BelayError("invalid", message, { cause });
  }
}

/** The machine that local hosts are on, if that is not this one. */
export function findDistantHome(dataDir: string): string | undefined {
  const home = readBond(dataDir)?.home;
  return home?.toLowerCase() === hostname().toLowerCase() ? undefined : home;
}
