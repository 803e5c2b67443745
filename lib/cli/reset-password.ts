import { existsSync } from "node:fs";
import { createResetLink } from "@/lib/auth/links";
import { readMigrations } from "@/lib/db/migrate";
import { openDatabase } from "@/lib/db/open";
import { createStore } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { databaseFile } from "@/lib/server/data-folder";
import { readValue } from "@/lib/settings/values";
import { findDataDir } from "./data-dir";
import { PACKAGE_ROOT } from "./package-root";

export async function resetPassword(email: string, options: { data?: string }): Promise<void> {
  const file = databaseFile(findDataDir(options.data));
  if (!existsSync(file)) {
    throw new BelayError(
      "not_found",
      `There is no database at ${file}. Name its folder with --data.`,
    );
  }
  const db = openDatabase(file, readMigrations(PACKAGE_ROOT));
  try {
    const path = await createResetLink(createStore(db), email);
    console.error("This link sets a new password. It works once, for an hour, while Belay runs:");
    console.log(`${await readValue(db, "publicUrl")}${path}`);
  } finally {
    await db.$disconnect();
  }
}
