// For someone who is locked out. Access to the data folder is the authority.
import { formatList } from "@/lib/base";
import type { Store } from "@/lib/platform/db";
import { createResetLink, createSignInLink, removeAllPasskeys } from "@/lib/team/auth";
import { readValue } from "@/lib/team/settings";
import { findUsedDataDir, withStore } from "./stored-data";
import { show } from "./terminal";

type Options = { data?: string };

export function resetPassword(email: string, options: Options): Promise<void> {
  return printLink(options, "sets a new password", (store) => createResetLink(store, email));
}

export function printSignInLink(
  email: string,
  options: Options & { admin?: boolean },
): Promise<void> {
  const { admin = false } = options;
  const does = `signs in${admin ? ", and makes the person an admin" : ""}`;
  return printLink(options, does, (store) => createSignInLink(store, email, admin));
}

export function resetPasskeys(email: string, options: Options): Promise<void> {
  return withStore(findUsedDataDir(options.data), async (store) => {
    show(
      `Removed ${formatList(await removeAllPasskeys(store, email))}, and signed the person out.`,
    );
  });
}

function printLink(
  { data }: Options,
  does: string,
  create: (store: Store) => Promise<string>,
): Promise<void> {
  return withStore(findUsedDataDir(data), async (store) => {
    const path = await create(store);
    console.error(`This link ${does}. It works once, for an hour, while Belay runs:`);
    console.log(`${await readValue(store.db, "publicUrl")}${path}`);
  });
}
