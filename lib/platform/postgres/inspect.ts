import type pg from "pg";
import { BelayError } from "@/lib/base";
import {
  type DatabaseLocation,
  describeBond,
  type Migration,
  notYetApplied,
  postgresFile,
  readBond,
  readMigrations,
} from "@/lib/platform/storage";
import { nameDatabase } from "./connection";
import { readApplied, readIdentity } from "./migrate";

/**
 * Refuses a database and a data folder that do not belong together: its approvals were given for
 * other machines, or may have been used since.
 */
export async function inspect(
  client: pg.Client,
  { url, dataDir, packageRoot }: DatabaseLocation,
): Promise<{ isEmpty: boolean; pending: Migration[] }> {
  const [applied, bond] = [await readApplied(client), readBond(dataDir)];
  const identity = applied.length > 0 ? await readIdentity(client) : undefined;
  const refuse = (why: string): never => {
    throw new BelayError("unavailable", `${nameDatabase(url)} ${why}`);
  };
  if (bond && bond.database !== identity) {
    const what = identity ? "another Belay's, or an earlier one" : "empty";
    refuse(`is ${what}, and not that of ${dataDir}. Check DATABASE_URL and --data.`);
  }
  if (identity && !bond) {
    refuse(
      `belongs to another data folder than ${dataDir}, and every process needs that one. If it ` +
        `is lost, go on with this one by writing ${describeBond(identity)} to ${postgresFile(dataDir)}.`,
    );
  }
  const pending = notYetApplied(readMigrations(packageRoot, "postgres"), applied);
  return { isEmpty: identity === undefined, pending };
}
