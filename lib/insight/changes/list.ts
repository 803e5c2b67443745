import { dataOf, type Prisma, type Tx } from "@/lib/platform/db";
import { readAssessment } from "@/lib/policy/assessment";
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
  const granted = await findGrants(
    db,
    changes.map(({ step }) => step.runId),
  );
  const rows: ChangeRow[] = [];
  for (const change of changes) {
    const digest = change.step.assessmentDigest;
    const assessment = digest ? await readAssessment(db, digest) : undefined;
    rows.push(toRow(change, { people, assessment, grant: granted.get(change.stepId) }));
  }
  return { rows, next: found.length > pageSize ? changes.at(-1)?.stepId : undefined };
}

async function olderThan(db: Tx, stepId: number | undefined): Promise<Prisma.ChangeWhereInput> {
  const last = stepId && (await db.change.findUnique({ where: { stepId } }));
  if (!last) return {};
  return { at: { lte: last.at }, OR: [{ at: { lt: last.at } }, { stepId: { lt: stepId } }] };
}

/** For each step that passed under a grant, the approval that the grant came with. */
async function findGrants(db: Tx, runIds: number[]): Promise<Map<number | null, StoredApproval>> {
  const approvals = new Map<number | null, StoredApproval>();
  for (const use of await db.event.findMany({
    where: { runId: { in: runIds }, type: "grant.used" },
  })) {
    const grant = await db.grant.findUnique({ where: { id: dataOf(use, "grant.used").grantId } });
    const approval =
      grant &&
      (await db.approval.findUnique({ where: { id: grant.approvalId }, include: APPROVAL }));
    if (approval) approvals.set(use.stepId, approval);
  }
  return approvals;
}
