import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { formatBytes, messageOf } from "@/lib/base";
import type { Tx } from "@/lib/platform/db";
import { freeBytes, machineOf } from "@/lib/platform/machines";
import type { Diagnosis } from "@/lib/platform/models";
import { readSecret, secretFile } from "@/lib/platform/secret-file";
import { findDistantHome, readPostgresUrl } from "@/lib/platform/storage";
import {
  diagnoseRules,
  findLostKey,
  hadOtherKey,
  type HostWithVersions,
  listHostsWithVersions,
} from "@/lib/policy/rulebook";
import { findDataDir } from "./data-dir";
import { lookAtDatabase } from "./doctor-database";
import { diagnoseFence, diagnoseRemoteFence } from "./doctor-fence";
import { diagnoseSudo } from "./doctor-sudo";
import { diagnoseTiers, readTiers, type Tiers } from "./doctor-tiers";
import { PACKAGE_ROOT } from "./package-root";
import { isUsed } from "./stored-data";

const LOW_DISK_BYTES = 100_000_000;

/** Explains each part that is not ready, and changes nothing. Exits 1 if there is one. */
export async function doctor(options: { data?: string }): Promise<number> {
  const dataDir = findDataDir(options.data);
  const database = await checkDatabase(dataDir);
  const diagnoses: Diagnosis[] = [
    await attempt("Dashboard", checkBuild),
    await attempt("Data folder", () => checkDataDir(dataDir)),
    ...database.diagnoses,
    ...(await diagnoseFence()),
    ...(await diagnoseTiers(dataDir, database.tiers)),
  ];
  for (const { name, ok, detail, remedy, optional } of diagnoses) {
    const mark = ok ? "ok" : optional ? "note" : "FAIL";
    console.log(`${mark.padEnd(5)}${name}: ${detail}${remedy ? `\n     ${remedy}` : ""}`);
  }
  return diagnoses.every(({ ok, optional }) => ok || optional) ? 0 : 1;
}

async function attempt(name: string, check: () => Promise<string> | string): Promise<Diagnosis> {
  try {
    return { name, ok: true, detail: await check() };
  } catch (error) {
    return { name, ok: false, detail: messageOf(error) };
  }
}

function checkBuild(): string {
  if (existsSync(join(PACKAGE_ROOT, ".next", "BUILD_ID")))
    return `Built, on Node ${process.version}.`;
  throw new Error(`The pages are not built. Run \`npm run build\` in ${PACKAGE_ROOT}.`);
}

async function checkDataDir(dataDir: string): Promise<string> {
  if (!existsSync(dataDir)) return `${dataDir} will be made at the first start.`;
  try {
    accessSync(dataDir, constants.R_OK | constants.W_OK);
  } catch {
    throw new Error(`This user cannot write to ${dataDir}. Fix its owner, or use --data.`);
  }
  const free = (await freeBytes(dataDir)) ?? 0;
  const detail = `${dataDir}, with ${formatBytes(free)} free.`;
  if (free < LOW_DISK_BYTES) throw new Error(`${detail} Free some space: every step is recorded.`);
  return detail;
}

async function checkDatabase(dataDir: string): Promise<{ diagnoses: Diagnosis[]; tiers?: Tiers }> {
  if (!isUsed(dataDir) && !readPostgresUrl(process.env)) return { diagnoses: [] };
  let hosts: HostWithVersions[] = [];
  let tiers: Tiers | undefined;
  const keyFindings: Diagnosis[] = [];
  const database = await attempt("Database", async () => {
    const { detail, db } = await lookAtDatabase(dataDir);
    if (!db) return detail;
    try {
      hosts = await listHostsWithVersions(db);
      tiers = await readTiers(db);
      keyFindings.push(...(await checkKey(db, dataDir)));
    } finally {
      await db.$disconnect();
    }
    return detail;
  });
  const checks = hosts.map((host) => attempt(`Host ${host.name}`, () => checkHost(host, dataDir)));
  const remote = hosts.filter(({ kind }) => kind === "ssh");
  checks.push(...remote.map((host) => diagnoseRemoteFence(host, dataDir)));
  // One answer holds for every host on this machine.
  const usesSudo = hosts.some(({ kind, maySudo }) => maySudo && kind === "local");
  const sudo = usesSudo ? [{ name: "sudo", ...(await diagnoseSudo(dataDir)) }] : [];
  return { diagnoses: [database, ...keyFindings, ...(await Promise.all(checks)), ...sudo], tiers };
}

async function checkKey(db: Tx, dataDir: string): Promise<Diagnosis[]> {
  const name = "Secret key";
  const keys = { dataDir, secret: readSecret(dataDir) };
  const lost = await findLostKey(db, keys, new Date());
  if (lost) return [{ name, ok: false, detail: lost }];
  if (!(await hadOtherKey(db, keys))) return [];
  const detail = `${secretFile(dataDir)} was deleted or changed once. The rules in force open with it, but earlier versions do not.`;
  return [{ name, ok: false, optional: true, detail }];
}

async function checkHost(host: HostWithVersions, dataDir: string): Promise<string> {
  const distantHome = host.kind === "local" && findDistantHome(dataDir);
  if (distantHome) return `Its runs wait for a worker on ${distantHome}, where it can be checked.`;
  const [folder] = await (await machineOf(host, { dataDir }).facts()).stat([host.cwd]);
  if (typeof folder === "object")
    return diagnoseRules(host, { dataDir, secret: readSecret(dataDir) });
  throw new Error(`Its folder ${host.cwd} is gone. Change it in Settings.`);
}
