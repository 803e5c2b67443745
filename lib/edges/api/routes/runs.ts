import { z } from "zod";
import { BelayError } from "@/lib/base";
import { viewStep } from "@/lib/insight/views";
import { cancel, listRuns, loadRun, type RunRow, submitRun } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { dataOf, getHostNamed, type Prisma, RunStatus } from "@/lib/platform/db";
import type { Caller } from "@/lib/team/auth";
import {
  ANY_ROLE,
  nextPage,
  nothing,
  paging,
  type Route,
  route,
  SENDERS,
  toCursor,
} from "../route";
import { runRowShape, type RunShape, runShape, toCheck } from "../shapes";
import { hostName } from "./checks";

const newRun = z
  .object({
    host: hostName,
    task: z.string().optional().describe("For the model to plan."),
    command: z.string().optional().describe("To check and run as it is."),
  })
  .refine(
    ({ task, command }) => (task === undefined) !== (command === undefined),
    "The body needs either task or command.",
  );

export const RUN_ROUTES: Route[] = [
  route({
    method: "POST",
    path: "/runs",
    summary: "Start a task or a command. It goes on after the answer.",
    roles: SENDERS,
    keepsToHosts: true,
    input: newRun,
    output: runShape,
    takesIdempotencyKey: true,
    async answer({ ctx, caller, input: { host, task, command } }) {
      const { id: hostId } = await getHostNamed(ctx.db, host, caller.hostIds);
      const kind = task === undefined ? "command" : "task";
      return readRun(ctx, await submitRun(ctx, caller, { kind, hostId, text: task ?? command }));
    },
  }),
  route({
    method: "GET",
    path: "/runs",
    summary: "List runs, newest first. An agent key sees its own.",
    roles: ANY_ROLE,
    keepsToHosts: true,
    input: paging.extend({ status: z.enum(RunStatus).optional() }),
    output: z.object({ runs: z.array(runRowShape), next: nextPage }),
    async answer({ ctx, caller, input: { status, cursor, limit } }) {
      const filter = { status, before: cursor, scope: scopeOf(caller) };
      const { runs, next } = await listRuns(ctx.db, filter, limit);
      return { runs: runs.map((run) => toRow(ctx, run)), next: toCursor(next) };
    },
  }),
  route({
    method: "GET",
    path: "/runs/{id}",
    summary: "Read a run with its commands and their output",
    roles: ANY_ROLE,
    keepsToHosts: true,
    input: nothing,
    output: runShape,
    async answer({ ctx, caller, id }) {
      await requireInScope(ctx, caller, id);
      return readRun(ctx, id);
    },
  }),
  route({
    method: "POST",
    path: "/runs/{id}/cancel",
    summary: "Cancel a run, and end its command if one is running",
    roles: SENDERS,
    keepsToHosts: true,
    input: nothing,
    output: runShape,
    takesIdempotencyKey: true,
    async answer({ ctx, caller, id }) {
      await requireInScope(ctx, caller, id);
      await ctx.transact((tx) => cancel(tx, caller, id));
      return readRun(ctx, id);
    },
  }),
];

function scopeOf({ role, key, hostIds }: Caller): Prisma.RunWhereInput {
  return { keyId: role === "agent" ? key.id : undefined, hostId: hostIds && { in: hostIds } };
}

async function requireInScope({ db }: Context, caller: Caller, id: number): Promise<void> {
  if ((await db.run.count({ where: { id, ...scopeOf(caller) } })) === 0)
    throw new BelayError("not_found", `There is no run ${id} that this key may see.`);
}

function toRow({ config }: Context, run: RunRow): z.output<typeof runRowShape> {
  return {
    ...run,
    host: run.host.name,
    requester: run.requester.name,
    createdAt: run.createdAt.toISOString(),
    endedAt: run.endedAt?.toISOString() ?? null,
    url: `${config.publicUrl}/runs/${run.id}`,
  };
}

async function readRun(ctx: Context, id: number): Promise<RunShape> {
  const run = await loadRun(ctx.db, id);
  const steps = await Promise.all(run.steps.map((step) => viewStep(ctx.db, run, step)));
  const split = await ctx.db.event.findFirst({ where: { runId: id, type: "run.split" } });
  return {
    ...toRow(ctx, run),
    otherRunIds: split ? dataOf(split, "run.split").others : [],
    steps: steps.map(({ assessment, approval, result, ...step }) => ({
      ...step,
      check: assessment && toCheck(assessment),
      approvalId: approval?.id ?? null,
      exitCode: result?.exitCode ?? null,
    })),
  };
}
