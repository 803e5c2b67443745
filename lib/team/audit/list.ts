import { z } from "zod";
import { rowId } from "@/lib/base";
import { type Event, formatHead, type Prisma, readHead, type Store } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { type Kind, KINDS } from "./kinds";
import { typesOf, withinDays } from "./narrow";
import { namePeople } from "./people";
import { type AuditRow, toAuditRows } from "./rows";

const PAGE_SIZE = 50;

/** From a URL, where a part that makes no sense is dropped. */
export const auditFilter = z.object({
  kind: z
    .enum(Object.keys(KINDS) as Kind[])
    .optional()
    .catch(undefined),
  /** A user's id, `model` or `system`. */
  person: z
    .string()
    .regex(/^[\w-]{1,100}$/)
    .optional()
    .catch(undefined),
  /** Days in UTC, both included. */
  from: z.iso.date().optional().catch(undefined),
  to: z.iso.date().optional().catch(undefined),
  before: rowId.optional().catch(undefined),
});

export type AuditFilter = z.output<typeof auditFilter>;

export interface AuditPage {
  /** Newest first. */
  rows: AuditRow[];
  /** The `before` of the following page. */
  next: number | undefined;
  head: string;
  people: { id: string; name: string }[];
}

export async function listAudit(
  { db }: Store,
  actor: Actor,
  { kind, person, from, to, before }: AuditFilter,
  pageSize: number = PAGE_SIZE,
): Promise<AuditPage> {
  requireRole(actor, "auditor");
  const filters: Prisma.EventWhereInput[] = [
    person === "model" || person === "system" ? { actorKind: person } : { userId: person },
    await withinDays(db, from, to),
    { seq: { lt: before } },
  ];
  const newest = { orderBy: { seq: "desc" }, take: pageSize + 1 } as const;
  // Type by type, as an index is in order only within one.
  const found: Event[] = [];
  for (const type of kind ? await typesOf(db, kind) : [undefined]) {
    found.push(...(await db.event.findMany({ where: { type, AND: filters }, ...newest })));
  }
  found.sort((a, b) => b.seq - a.seq);
  const events = found.slice(0, pageSize);
  const people = await namePeople(db);
  return {
    rows: await toAuditRows(db, events, people),
    next: found.length > pageSize ? events.at(-1)?.seq : undefined,
    head: formatHead(await readHead(db)),
    people,
  };
}
