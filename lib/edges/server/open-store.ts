import { createStore, type Store } from "@/lib/platform/db";
import { dropLeases } from "@/lib/platform/jobs";
import {
  lockDataDir,
  type DatabaseLocation,
  reopenData,
  requireWritable,
} from "@/lib/platform/storage";

export async function openOwnStore(dataDir: string, packageRoot: string): Promise<Store> {
  requireWritable(dataDir);
  lockDataDir(dataDir);
  const db = await reopenData(dataDir, packageRoot);
  // The lock shows that whoever held these is gone.
  await dropLeases(db);
  return createStore(db);
}

/** PostgreSQL's driver and client are loaded only where they are used. */
export async function openSharedStore(place: DatabaseLocation): Promise<Store> {
  const { joinPeers, openPostgres } = await import("@/lib/platform/postgres");
  return createStore(await openPostgres(place), await joinPeers(place.url));
}
