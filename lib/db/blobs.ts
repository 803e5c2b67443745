import { BelayError } from "@/lib/errors";
import { sha256 } from "./digest";
import type { Tx } from "./store";

/** Stores bulky text once and returns its digest. */
export async function putBlob(tx: Tx, raw: string): Promise<string> {
  // SQLite stops reading text at a NUL and PostgreSQL refuses it.
  const text = raw.replaceAll("\0", "\uFFFD");
  const digest = sha256(text);
  await tx.blob.upsert({
    where: { digest },
    create: { digest, text },
    update: {},
    select: { digest: true },
  });
  return digest;
}

export async function getBlob(tx: Tx, digest: string): Promise<string> {
  const blob = await tx.blob.findUnique({ where: { digest } });
  if (!blob) throw new BelayError("not_found", `Stored text ${digest} is not in the database.`);
  return blob.text;
}

export function putJson(tx: Tx, value: unknown): Promise<string> {
  return putBlob(tx, JSON.stringify(value));
}

export async function getJson<T>(tx: Tx, digest: string): Promise<T> {
  return JSON.parse(await getBlob(tx, digest)) as T;
}
