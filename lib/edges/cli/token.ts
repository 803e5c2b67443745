import { BelayError } from "@/lib/base";
import type { Tx } from "@/lib/platform/db";
import { findPostgres, prepareDataDir } from "@/lib/platform/storage";
import { type Actor, issueKey } from "@/lib/team/auth";
import { findDataDir } from "./data-dir";
import { isUsed, withStore } from "./stored-data";

/** Access to the data folder is the authority. It works before Belay's first start too. */
export async function createToken(options: {
  data?: string;
  role: string;
  name: string;
  user?: string;
}): Promise<void> {
  const folder = findDataDir(options.data);
  if (!isUsed(folder)) console.error(`Making a new data folder, ${folder}.`);
  const { dataDir } = prepareDataDir(folder, { forSqlite: !findPostgres(folder, process.env) });
  await withStore(dataDir, async (store) => {
    const owner = options.user === undefined ? undefined : await findOwner(store.db, options.user);
    console.log(await issueKey(store, "system", options, owner));
  });
}

async function findOwner(db: Tx, email: string): Promise<Actor> {
  const user = await db.user.findUnique({ where: { email: email.trim().toLowerCase() } });
  if (user && !user.disabledAt) return user;
  throw new BelayError("not_found", `Nobody who is enabled has the email ${email}.`);
}
