// A stored format, set out in docs/reference/audit.md. Any change here breaks every chain and export.
import { sha256 } from "@/lib/base";

/** All that an event's hash covers. */
export interface ChainedFields {
  seq: number;
  /** In UTC, to the millisecond, as `toISOString` writes it. */
  at: string;
  type: string;
  data: unknown;
  actorKind: string;
  userId: string | null;
  runId: number | null;
  stepId: number | null;
}

/** An event's number and hash, which stand for the whole log up to it. */
export interface Head {
  seq: number;
  hash: string;
}

export const EMPTY_HEAD: Head = { seq: 0, hash: "0".repeat(64) };

/** Picked one by one, so that a column which is added later leaves the hashes as they are. */
export function chainedFields(row: Omit<ChainedFields, "at"> & { at: Date }): ChainedFields {
  const { seq, at, type, data, actorKind, userId, runId, stepId } = row;
  return { seq, at: at.toISOString(), type, data, actorKind, userId, runId, stepId };
}

export function hashEvent(previousHash: string, fields: object): string {
  return sha256(previousHash + canonicalJson(fields));
}

/** RFC 8785, for a value that came from JSON. PostgreSQL keeps neither key order nor spacing. */
export function canonicalJson(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  const members = Object.entries(value)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonicalJson(member)}`);
  return `{${members.join(",")}}`;
}

export function formatHead({ seq, hash }: Head): string {
  return `${seq}:${hash}`;
}

export function parseHead(text: string): Head | undefined {
  const [, seq, hash] = /^(\d{1,15}):([0-9a-f]{64})$/.exec(text.trim().toLowerCase()) ?? [];
  return hash === undefined ? undefined : { seq: Number(seq), hash };
}
