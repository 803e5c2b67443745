import type { Prisma, Tx } from "@/lib/platform/db";

interface Values {
  limits: Record<string, number | boolean | null>;
  budget: Record<string, number | string>;
  attention: Record<string, number | boolean>;
  gateway: Record<string, number | string>;
  tiers: Prisma.JsonObject;
  /** Sealed, or empty. */
  reviewKey: string;
  /** The login is empty where there is none. */
  prometheus: { address: string | null; sealedLogin: string };
  /** A backup's pause holds its time, until Belay first starts on it. */
  pause: { by: string | null; backedUpAt?: string };
  /** For commands that print a link while the server is not theirs to ask. */
  publicUrl: string;
}

export async function readValue<Key extends keyof Values>(
  tx: Tx,
  key: Key,
): Promise<Values[Key] | undefined> {
  const row = await tx.setting.findUnique({ where: { key } });
  return row?.value as Values[Key] | undefined;
}

export async function writeValue<Key extends keyof Values>(
  tx: Tx,
  key: Key,
  value: Values[Key] & Prisma.InputJsonValue,
): Promise<void> {
  await tx.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
}
