// What becomes of the backup that is made before an upgrade.
import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

export const BEFORE_UPGRADE = "before-upgrade";
const UPGRADES_KEPT = 3;

/** After a failure nothing has changed, and a service that restarts would pile these up. */
export function discardBackup(backup: string): void {
  rmSync(backup, { recursive: true });
}

export function keepBackup(newest: string): void {
  const older = readdirSync(dirname(newest))
    .filter((name) => name.startsWith(`${BEFORE_UPGRADE}-`))
    .map((name) => join(dirname(newest), name))
    .filter((path) => path !== newest);
  older
    .sort()
    .slice(0, 1 - UPGRADES_KEPT)
    .forEach(discardBackup);
  console.warn(`The database was upgraded. To go back, restore ${newest}`);
}
