import { BelayError, plural } from "@/lib/base";
import { moveToPostgres } from "@/lib/platform/postgres";
import { readPostgresUrl, usesPostgres } from "@/lib/platform/storage";
import { PACKAGE_ROOT } from "./package-root";
import { findUsedDataDir } from "./stored-data";

export async function copyToPostgres(options: { data?: string }): Promise<void> {
  const dataDir = findUsedDataDir(options.data);
  if (usesPostgres(dataDir))
    throw new BelayError("conflict", `The data of ${dataDir} is in PostgreSQL already.`);
  const url = readPostgresUrl(process.env);
  if (!url) {
    const form = "postgres://USER:PASSWORD@HOST/NAME";
    throw new BelayError("invalid", `Name an empty database in DATABASE_URL, as ${form}.`);
  }
  const { rows, aside } = await moveToPostgres({ url, dataDir, packageRoot: PACKAGE_ROOT });
  console.log(`Copied ${plural(rows, "row")}. The SQLite database is now in ${aside}`);
  console.log("From now on, give every Belay command this DATABASE_URL and this data folder.");
}
