// Tells whether the data folder's secret is still the one that sealed the stored rules.
import type { Tx } from "@/lib/platform/db";
import { secretFile } from "@/lib/platform/secret-file";
import { type Keys, tryToRead } from "./stored";

/**
 * The cause and the remedy, if a version that was in force at `at` cannot be decrypted. A running
 * Belay may have replaced it since, where the files still held the same text.
 */
export async function findLostKey(db: Tx, keys: Keys, at: Date): Promise<string | undefined> {
  for (const { id: hostId } of await db.host.findMany({ select: { id: true } })) {
    const version = await db.ruleVersion.findFirst({
      where: { hostId, status: { in: ["in_force", "earlier"] }, createdAt: { lte: at } },
      orderBy: { number: "desc" },
    });
    if (!version || tryToRead(keys, version)) continue;
    return (
      `${secretFile(keys.dataDir)} was deleted or changed, so the stored rules cannot be decrypted. ` +
      "Put it back from a backup and restart Belay. Without it, rule files that are just as they " +
      "were stay in force, and any others wait for an admin."
    );
  }
  return undefined;
}

/** Whether the oldest stored version was encrypted with a key that Belay no longer has. */
export async function hadOtherKey(db: Tx, keys: Keys): Promise<boolean> {
  const oldest = await db.ruleVersion.findFirst({ orderBy: { id: "asc" } });
  return oldest !== null && !tryToRead(keys, oldest);
}
