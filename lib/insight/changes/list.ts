import { dataOf, type Event, getAllJson, type Prisma, type Tx } from "@/lib/platform/db";
import { storedAssessment } from "@/lib/policy/assessment";
import { namePeople } from "@/lib/team/audit";
import { type ChangeFilter, toWhere } from "./filter";
import { APPROVAL, CHANGE, type ChangeRow, type StoredApproval, toRow } from "./row";

const PAGE_SIZE = 30;

/** Newest first. `next` is the `before` of the following page. */
export async function listChanges(
  db: Tx,
  filter: ChangeFilter,
  pageSize: number = PAGE_SIZE,
): Promise<{ rows: ChangeRow[]; next: number | undefined }> {
  const found = await db.change.findMany({
    where: { AND: [toWhere(filter), await olderThan(db, filter.before)] },
    orderBy: [{ at: "desc" }, { stepId: "desc" }],
    include: CHANGE,
    take: pageSize + 1,
  });
  const changes = found.slice(0, pageSize);
  const people = new Map((await namePeople(db)).map(({ id, name }) => [id, name]));
  const events = await db.event.findMany({
    where: {
      runId: { in: changes.map(({ step }) => step.runId) },
      type: { in: ["grant.used", "undo.restored"] },
    },
    orderBy: { seq: "asc" },
  });
  const digests = changes.flatMap(({ step }) => step.assessmentDigest ?? []);
  const assessments = await getAllJson(db, digests, storedAssessment);
  const rows: ChangeRow[] = [];
  for (const change of changes) {
    const assessment = assessments.get(change.step.assessmentDigest ?? "");
    const own = (type: string): Event[] =>
      events.filter((it) => it.stepId === change.stepId && it.type === type);
    const grant = await findGrant(db, own("grant.used").at(-1));
    rows.push(toRow(change, { people, assessment, grant, restores: own("undo.restored") }));
  }
  return { rows, next: found.length > pageSize ? changes.at(-1)?.stepId : undefined };
}

async function olderThan(db: Tx, stepId: number | undefined): Promise<Prisma.ChangeWhereInput> {
  const last = stepId && (await db.change.findUnique({ where: { stepId } }));
  if (!last) return {};
  return { at: { lte: last.at }, OR: [{ at: { lt: last.at } }, { stepId: { lt: stepId } }] };
}

/** The approval that a grant came with. */
async function findGrant(db: Tx, use: Event | undefined): Promise<StoredApproval | undefined> {
  const grant =
    use && (await db.grant.findUnique({ where: { id: dataOf(use, "grant.used").grantId } }));
  if (!grant) return undefined;
  return db.approval.findUniqueOrThrow({ where: { id: grant.approvalId }, include: APPROVAL });
}
