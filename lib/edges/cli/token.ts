// Access to the data folder is the authority for these. They work while Belay runs or not.
import { BelayError, formatUtc } from "@/lib/base";
import { dropKey } from "@/lib/operations/access";
import { getHostNamed, type Tx } from "@/lib/platform/db";
import { findPostgres, prepareDataDir } from "@/lib/platform/storage";
import { getExternalHost, registerExternalHost } from "@/lib/policy/hosts";
import { getEnabledPerson, issueKey, type KeyView, listKeys } from "@/lib/team/auth";
import { findDataDir } from "./data-dir";
import { findUsedDataDir, isUsed, withStore } from "./stored-data";
import { show } from "./terminal";

interface CreateOptions {
  data?: string;
  role: string;
  name: string;
  user?: string;
  days?: string;
  host?: string[];
}

/** It works before Belay's first start too. */
export async function createToken(options: CreateOptions): Promise<void> {
  const folder = findDataDir(options.data);
  if (!isUsed(folder)) console.error(`Making a new data folder, ${folder}.`);
  const { dataDir } = prepareDataDir(folder, { forSqlite: !findPostgres(folder, process.env) });
  await withStore(dataDir, async (store) => {
    const { db } = store;
    const owner = options.user === undefined ? undefined : await getEnabledPerson(db, options.user);
    const hostIds = await Promise.all(options.host?.map((name) => findHostId(db, name)) ?? []);
    console.log(await issueKey(store, "system", { ...options, hostIds }, owner));
  });
}

export async function listTokens(options: { data?: string; json?: boolean }): Promise<void> {
  await withStore(findUsedDataDir(options.data), async ({ db }) => {
    const keys = await listKeys(db);
    if (options.json) console.log(JSON.stringify(keys));
    else show(keys.map(describeKey).join("\n") || "There are no keys.");
  });
}

export async function revokeToken(given: string, options: { data?: string }): Promise<void> {
  await withStore(findUsedDataDir(options.data), async (store) => {
    const keys = await listKeys(store.db);
    const byId = keys.filter(({ id }) => String(id) === given.trim());
    const [key, other] = byId.length > 0 ? byId : keys.filter(({ name }) => name === given.trim());
    if (!key || other) {
      const found = key ? "Several keys have the name" : "No key has the id or name";
      throw new BelayError("not_found", `${found} ${given}. \`belay token list\` gives each id.`);
    }
    await store.transact((tx) => dropKey(tx, key, "system"));
    show(`Revoked key ${key.id}, ${key.name}.`);
  });
}

async function findHostId(db: Tx, name: string): Promise<number> {
  if (name.trim().toLowerCase() !== "external agents") return (await getHostNamed(db, name)).id;
  // Belay may never have been started.
  await registerExternalHost(db);
  return (await getExternalHost(db)).id;
}

function describeKey(key: KeyView): string {
  const { id, name, role, owner, ending, hosts, lastUsedAt, expiresAt } = key;
  const facts = [
    role,
    owner && `belongs to ${owner.name}`,
    `ends in ${ending}`,
    hosts && `only for ${hosts.join(" and ")}`,
    lastUsedAt ? `last used ${formatUtc(lastUsedAt)} UTC` : "never used",
    expiresAt && `${expiresAt > new Date() ? "expires" : "expired"} ${formatUtc(expiresAt)} UTC`,
  ];
  return `${id}  ${name}: ${facts.filter(Boolean).join(", ")}`;
}
