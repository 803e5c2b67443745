import { getAllJson, type Tx } from "@/lib/platform/db";
import { storedAssessment } from "@/lib/policy/assessment";

/** The head of a request, which is the same for everyone, and so can be sent to all at once. */
export interface Arrival {
  id: number;
  runId: number;
  host: string;
  summary: string;
  command: string;
  risk: number;
}

const NEWEST = 5;

/** The newest requests that wait, oldest first. */
export async function listArrivals(db: Tx): Promise<Arrival[]> {
  const place = { host: { select: { name: true } }, hookCall: { select: { machine: true } } };
  const pending = await db.approval.findMany({
    where: { status: "pending" },
    orderBy: { id: "desc" },
    take: NEWEST,
    include: { step: { select: { command: true, runId: true, run: { select: place } } } },
  });
  const digests = pending.map((it) => it.assessmentDigest);
  const assessment = await getAllJson(db, digests, storedAssessment);
  return pending.reverse().map(({ id, risk, assessmentDigest, step: { command, runId, run } }) => {
    const summary = assessment.get(assessmentDigest)?.summary ?? "";
    return { id, runId, host: run.hookCall?.machine ?? run.host.name, summary, command, risk };
  });
}
