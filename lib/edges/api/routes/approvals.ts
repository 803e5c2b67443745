import { z } from "zod";
import { describeObjections, toStoredOpinion } from "@/lib/agents/tiers";
import { BelayError } from "@/lib/base";
import {
  approve,
  GRANT_SPANS,
  groupsNamedIn,
  readTally,
  reject,
  targetOf,
} from "@/lib/operations/approvals";
import { requesterOf } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { ApprovalStatus, type Prisma } from "@/lib/platform/db";
import { readAssessment, type StoredAssessment } from "@/lib/policy/assessment";
import { type Caller, personBehind } from "@/lib/team/auth";
import {
  DECIDERS,
  nextPage,
  nothing,
  paging,
  READERS,
  type Route,
  route,
  toCursor,
} from "../route";
import { type ApprovalShape, approvalShape, toCheck } from "../shapes";

const decision = z.discriminatedUnion(
  "decision",
  [
    z.object({
      decision: z.literal("approve"),
      confirmation: z
        .string()
        .optional()
        .describe(
          "The approval's `target`. Needed from risk 50. For Belay's own runs, the host's name does too.",
        ),
      objectionsSeen: z.int().min(0).optional().describe("How many objections the person read."),
      keepCopy: z.boolean().optional().describe("For undo. The default is the dashboard's."),
      comment: z.string().optional().describe("A remark or a ticket, for the change report."),
      grant: z
        .enum(GRANT_SPANS)
        .optional()
        .describe("Also approves later commands that do what `deeds` lists."),
    }),
    z.object({ decision: z.literal("reject"), reason: z.string() }),
  ],
  "decision must be approve or reject.",
);

export const APPROVAL_ROUTES: Route[] = [
  route({
    method: "GET",
    path: "/approvals",
    summary: "List approvals, newest first",
    roles: READERS,
    keepsToHosts: true,
    input: paging.extend({ status: z.enum(ApprovalStatus).optional() }),
    output: z.object({ approvals: z.array(approvalShape), next: nextPage }),
    async answer({ ctx, caller, input: { status, cursor, limit } }) {
      const found = await ctx.db.approval.findMany({
        where: { status, id: { lt: cursor }, ...scopeOf(caller) },
        select: { id: true },
        orderBy: { id: "desc" },
        take: limit + 1,
      });
      const ids = found.slice(0, limit).map(({ id }) => id);
      return {
        approvals: await readApprovals(ctx, ids),
        next: toCursor(found.length > limit ? ids.at(-1) : undefined),
      };
    },
  }),
  route({
    method: "GET",
    path: "/approvals/{id}",
    summary: "Read an approval",
    roles: READERS,
    keepsToHosts: true,
    input: nothing,
    output: approvalShape,
    answer: ({ ctx, caller, id }) => readApproval(ctx, caller, id),
  }),
  route({
    method: "POST",
    path: "/approvals/{id}/decision",
    summary: "Approve or reject, as the person whose key this is",
    roles: DECIDERS,
    keepsToHosts: true,
    input: decision,
    output: approvalShape,
    takesIdempotencyKey: true,
    async answer({ ctx, caller, id: approvalId, input }) {
      const person = personBehind(caller);
      const { assessment } = await readApproval(ctx, caller, approvalId);
      if (input.decision === "reject") {
        await reject(ctx, person, { ...input, approvalId });
      } else {
        const keepCopy = String(input.keepCopy ?? assessment.undo?.isDefault ?? false);
        await approve(ctx, person, { ...input, approvalId, keepCopy });
      }
      return readApproval(ctx, caller, approvalId);
    },
  }),
];

type Described = ApprovalShape & { assessment: StoredAssessment };

function scopeOf({ hostIds }: Caller): Prisma.ApprovalWhereInput {
  return hostIds ? { step: { run: { hostId: { in: hostIds } } } } : {};
}

async function readApproval(ctx: Context, caller: Caller, id: number): Promise<Described> {
  const isInScope = (await ctx.db.approval.count({ where: { id, ...scopeOf(caller) } })) > 0;
  const [approval] = isInScope ? await readApprovals(ctx, [id]) : [];
  if (!approval) throw new BelayError("not_found", `There is no approval ${id}.`);
  return approval;
}

/** Newest first. */
async function readApprovals({ db, config }: Context, ids: number[]): Promise<Described[]> {
  const NAME = { select: { name: true } };
  const approvals = await db.approval.findMany({
    where: { id: { in: ids } },
    orderBy: { id: "desc" },
    include: {
      step: { include: { run: { include: { host: true, hookCall: true, requester: NAME } } } },
      votes: { orderBy: { createdAt: "asc" }, include: { user: NAME } },
      opinions: { orderBy: { tier: "asc" } },
    },
  });
  return Promise.all(
    approvals.map(async ({ step: { run, command }, votes, opinions, ...approval }) => {
      const { host, hookCall } = run;
      const assessment = await readAssessment(db, approval.assessmentDigest);
      const tally = approval.status === "pending" ? await readTally(db, approval.id) : undefined;
      const voters = tally?.votes.filter(({ counts }) => counts) ?? votes.map(({ user }) => user);
      return {
        ...approval,
        runId: run.id,
        command,
        assessment,
        host: host.name,
        cwd: hookCall?.cwd ?? host.cwd,
        agent: hookCall && `${hookCall.client} on ${hookCall.machine}`,
        target: targetOf(run, assessment),
        groups: groupsNamedIn(assessment),
        deeds: assessment.deeds ?? [],
        requester: requesterOf(run).name,
        check: toCheck(assessment),
        objections: describeObjections(opinions.map(toStoredOpinion)),
        approvedBy: voters.map(({ name }) => name),
        missing: tally?.missing ?? 0,
        createdAt: approval.createdAt.toISOString(),
        expiresAt: approval.expiresAt.toISOString(),
        url: `${config.publicUrl}/runs/${run.id}`,
      };
    }),
  );
}
