import type Database from "libsql";
import { sha256 } from "@/lib/base";
import type { Head } from "@/lib/platform/db";
import { type StoredEvent, storedEvents, storedHead, withSnapshot } from "@/lib/platform/storage";
import { type ChainReport, verifyChain } from "./verify-chain";

export interface BlobReport {
  checked: number;
  /** How many no longer match their digest. */
  altered: number;
  /** The first few of those, each with the first sound event that names it. */
  examples: { digest: string; seq?: number }[];
  /** How often an event names a blob that is gone. That is no fault: the chain holds its digest. */
  absent: number;
}

type BlobRow = { rowid: number; name: Buffer; bytes: Buffer };

const MAX_EXAMPLES = 20;

export function verifyDatabase(
  file: string,
  saved?: Head,
): Promise<ChainReport & { blobs: BlobReport }> {
  return withSnapshot(file, async (connection) => {
    const blobs = checkBlobs(connection);
    const events = tracingBlobs(connection, blobs);
    return { ...(await verifyChain(events, storedHead(connection), saved)), blobs };
  });
}

/** Every blob, as rows and other blobs name some too. One at a time, as each can be large. */
function checkBlobs(connection: Database.Database): BlobReport {
  const report: BlobReport = { checked: 0, altered: 0, examples: [], absent: 0 };
  // As bytes, since the driver cannot read all that damage may leave in a text.
  const select = connection.prepare(
    `SELECT rowid, CAST(digest AS BLOB) AS name, CAST(text AS BLOB) AS bytes
     FROM Blob WHERE rowid > ? ORDER BY rowid LIMIT 1`,
  );
  const next = (after: number): BlobRow | undefined => select.get([after]) as BlobRow | undefined;

  for (let blob = next(-Number.MAX_VALUE); blob; blob = next(blob.rowid)) {
    const digest = blob.name.toString();
    report.checked += 1;
    if (sha256(blob.bytes) === digest) continue;
    report.altered += 1;
    if (report.examples.length < MAX_EXAMPLES) report.examples.push({ digest });
  }
  return report;
}

/** The events, noting in `report` what became of the blobs that they name. */
function* tracingBlobs(connection: Database.Database, report: BlobReport): Generator<StoredEvent> {
  const select = connection.prepare("SELECT 1 FROM Blob WHERE digest = ?");
  for (const event of storedEvents(connection)) {
    yield event;
    for (const [key, digest] of Object.entries(event.fields?.data ?? {})) {
      if (!key.endsWith("Digest") || typeof digest !== "string") continue;
      if (!select.get([digest])) report.absent += 1;
      const example = report.examples.find((it) => it.digest === digest);
      if (example) example.seq ??= event.seq;
    }
  }
}
