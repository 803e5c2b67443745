import { createResetLink } from "@/lib/team/auth";
import { readValue } from "@/lib/team/settings";
import { findUsedDataDir, withStore } from "./stored-data";

export async function resetPassword(email: string, options: { data?: string }): Promise<void> {
  await withStore(findUsedDataDir(options.data), async (store) => {
    const path = await createResetLink(store, email);
    console.error("This link sets a new password. It works once, for an hour, while Belay runs:");
    console.log(`${await readValue(store.db, "publicUrl")}${path}`);
  });
}
