import { BelayError, formatNumber, plural } from "@/lib/base";
import { formatHead, type Head, parseHead } from "@/lib/platform/db";
import { databaseFile } from "@/lib/platform/storage";
import { type BlobReport, type ChainReport, verifyDatabase, verifyExport } from "@/lib/team/audit";
import { asSqlite, findUsedDataDir } from "./stored-data";

interface VerifyOptions {
  data?: string;
  file?: string;
  head?: string;
}

type Report = ChainReport & { blobs?: BlobReport };

/** Returns the exit code: 0 if all is intact, or else 1. */
export async function verifyAudit(options: VerifyOptions): Promise<number> {
  const saved = options.head === undefined ? undefined : savedHead(options.head);
  const { head, fault, blobs } = await verify(options, saved);
  const isIntact = !fault && !blobs?.altered;

  const lines = [
    fault ? `FAILED: ${fault.message}` : `The chain of ${plural(head.seq, "event")} is unbroken.`,
    ...(blobs ? describeBlobs(blobs) : []),
    // A head that is printed gets saved, so a log that failed prints none.
    ...(isIntact ? [describeSaved(saved), `Head: ${formatHead(head)}`] : []),
  ];
  console.log(lines.join("\n"));
  return isIntact ? 0 : 1;
}

function savedHead(text: string): Head {
  const head = parseHead(text.replace(/^\s*head:/i, ""));
  if (head) return head;
  throw new BelayError(
    "invalid",
    "--head takes an event's number, a colon and its 64-digit hash, as `belay audit verify` prints them.",
  );
}

function verify({ data, file }: VerifyOptions, saved?: Head): Promise<Report> {
  if (file !== undefined && data !== undefined) {
    throw new BelayError("invalid", "Give either --data or --file, not both.");
  }
  if (file !== undefined) return verifyExport(file, saved);
  return asSqlite(findUsedDataDir(data), (folder) => verifyDatabase(databaseFile(folder), saved));
}

function describeBlobs({ checked, altered, examples, absent }: BlobReport): string[] {
  const lines = examples.map(
    ({ digest, seq }) =>
      `FAILED: Stored text ${digest}${seq ? `, which event ${seq} names,` : ""} was edited.`,
  );
  lines.push(
    `Stored texts that match their digest: ${formatNumber(checked - altered)} of ${formatNumber(checked)}.`,
  );
  if (absent > 0) {
    lines.push(`Events name a deleted text ${plural(absent, "time")}, which breaks no chain.`);
  }
  return lines;
}

function describeSaved(saved?: Head): string {
  return saved
    ? `The log still holds the saved head, event ${saved.seq}.`
    : "To catch a rewrite of the whole chain, keep this head elsewhere and pass it as --head later.";
}
