// Text that is too large for an event is stored once, by its digest. What a decision rests on is a
// record, and stays. Output, prompts and answers are bulk, which retention may delete.
import type { z } from "zod";
import { BelayError, sha256 } from "@/lib/base";
import type { Blob } from "./generated/client";
import { damaged, parseStored } from "./json";
import type { Tx } from "./store";

export const DELETED_TEXT = "Belay no longer has this text: it is past its retention time.";

export async function putBulk(tx: Tx, text: string): Promise<string> {
  const usedAt = new Date();
  const digest = await put(tx, text, usedAt);
  // Where a record has the very same text, that stays a record.
  await tx.blob.updateMany({ where: { digest, usedAt: { lt: usedAt } }, data: { usedAt } });
  return digest;
}

/** Null once retention has deleted it. */
export async function findBulk(tx: Tx, digest: string): Promise<string | null> {
  return (await tx.blob.findUnique({ where: { digest }, select: { text: true } }))?.text ?? null;
}

export function putJson(tx: Tx, record: unknown): Promise<string> {
  return put(tx, JSON.stringify(record), null);
}

export async function getJson<T>(tx: Tx, digest: string, schema: z.ZodType<T>): Promise<T> {
  const text = await findBulk(tx, digest);
  if (text === null) throw new BelayError("not_found", DELETED_TEXT);
  return parseBlob({ digest, text }, schema);
}

/** Many records in one query, by digest. */
export async function getAllJson<T>(
  tx: Tx,
  digests: string[],
  schema: z.ZodType<T>,
): Promise<Map<string, T>> {
  const blobs = await tx.blob.findMany({ where: { digest: { in: [...new Set(digests)] } } });
  return new Map(blobs.map((blob) => [blob.digest, parseBlob(blob, schema)]));
}

export function parseBlob<T>(
  { digest, text }: Pick<Blob, "digest" | "text">,
  schema: z.ZodType<T>,
): T {
  const what = `Blob.text of row ${digest}`;
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {
    throw damaged(what, "it is not JSON");
  }
  return parseStored(schema, record, what);
}

async function put(tx: Tx, raw: string, usedAt: Date | null): Promise<string> {
  // SQLite stops reading text at a NUL and PostgreSQL refuses it.
  const text = raw.replaceAll("\0", "\uFFFD");
  const digest = sha256(text);
  await tx.blob.upsert({
    where: { digest },
    create: { digest, text, usedAt },
    update: usedAt ? {} : { usedAt },
    select: { digest: true },
  });
  return digest;
}
