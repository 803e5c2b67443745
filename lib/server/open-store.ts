import { requireWritable } from "@/lib/data/intact";
import { lockDataDir } from "@/lib/data/lock";
import type { Place } from "@/lib/data/location";
import { reopenData } from "@/lib/data/open";
import { createStore, type Store } from "@/lib/db/store";
import { dropLeases } from "@/lib/jobs/queue";

export async function openOwnStore(dataDir: string, packageRoot: string): Promise<Store> {
  requireWritable(dataDir);
  lockDataDir(dataDir);
  const db = await reopenData(dataDir, packageRoot);
  // The lock shows that whoever held these is gone.
  await dropLeases(db);
  return createStore(db);
}

/** PostgreSQL's driver and client are loaded only where they are used. */
export async function openSharedStore(place: Place): Promise<Store> {
  const { openPostgres } = await import("@/lib/data/postgres/open");
  const { joinPeers } = await import("@/lib/db/postgres/peers");
  return createStore(await openPostgres(place), await joinPeers(place.url));
}
