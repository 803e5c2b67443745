import { EMPTY_HEAD, hashEvent, type Head } from "@/lib/platform/db";

/** An event as a database or an export has it. Without `fields`, it could not be read. */
export interface Entry {
  seq?: number;
  hash?: unknown;
  fields?: object;
}

export interface Fault {
  kind: "edited" | "removed" | "inserted" | "cut" | "rewritten";
  /** The first event that cannot be trusted. For `rewritten`, it or any before it. */
  seq: number;
  message: string;
}

export interface ChainReport {
  /** The last event that was found sound. */
  head: Head;
  fault?: Fault;
}

/** `claimed` is the head that the log itself names, and `saved` one that was kept elsewhere. */
export async function verifyChain(
  entries: Iterable<Entry> | AsyncIterable<Entry>,
  claimed: Head,
  saved: Head = EMPTY_HEAD,
): Promise<ChainReport> {
  let head = EMPTY_HEAD;
  for await (const entry of entries) {
    const fault = contradicts(head, saved, "the saved head") ?? faultIn(entry, head, claimed);
    if (fault) return { head, fault };
    head = { seq: head.seq + 1, hash: String(entry.hash) };
  }
  const fault =
    contradicts(head, saved, "the saved head") ??
    endsEarly(head, Math.max(claimed.seq, saved.seq)) ??
    contradicts(head, claimed, "the log's own head");
  return { head, fault };
}

function faultIn(entry: Entry, previous: Head, claimed: Head): Fault | undefined {
  const due = previous.seq + 1;
  const { seq = due, hash, fields } = entry;
  if (seq < due) {
    const message = `An event numbered ${seq} was inserted where event ${due} belongs.`;
    return { kind: "inserted", seq, message };
  }
  if (due > claimed.seq) {
    const message = `Event ${seq} was inserted: the log's own head is event ${claimed.seq}.`;
    return { kind: "inserted", seq, message };
  }
  if (seq > due) {
    return { kind: "removed", seq: due, message: `${range(due, seq - 1)} removed or moved.` };
  }
  if (!fields) {
    return { kind: "edited", seq, message: `Event ${seq} was edited or cut: it cannot be read.` };
  }
  if (hash !== hashEvent(previous.hash, fields)) {
    const message = `Event ${seq} does not match its hash: it was edited, or the one before it was replaced.`;
    return { kind: "edited", seq, message };
  }
  return undefined;
}

function contradicts({ seq, hash }: Head, expected: Head, name: string): Fault | undefined {
  if (seq !== expected.seq || hash === expected.hash) return undefined;
  const message = `Event ${seq} does not match ${name}: the log was rewritten at or before it, or the head is another log's.`;
  return { kind: "rewritten", seq, message };
}

function endsEarly({ seq }: Head, lastSeq: number): Fault | undefined {
  if (seq >= lastSeq) return undefined;
  return { kind: "cut", seq: seq + 1, message: `${range(seq + 1, lastSeq)} cut from the end.` };
}

function range(first: number, last: number): string {
  return first === last ? `Event ${first} was` : `Events ${first} to ${last} were`;
}
