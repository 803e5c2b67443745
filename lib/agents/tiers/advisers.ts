// Asks for the queued opinions. They are jobs of their own, so a slow model holds up no run.
import type { Context } from "@/lib/platform/context";
import { type JobKind, notLeased, type Work } from "@/lib/platform/jobs";
import { REVIEW, VERIFY } from "@/lib/team/settings";
import { consult } from "./consult";
import { recordOpinion } from "./record";

const POLL_MS = 1000;

export function opinionJobs(ctx: Context): Work[] {
  return [
    // A local model answers one call at a time, and more would queue ahead of the planner's.
    lane(ctx, VERIFY, 1),
    lane(ctx, REVIEW, 4),
    { everyMs: POLL_MS, followsChanges: true, round: () => dropUnwanted(ctx) },
  ];
}

function lane(ctx: Context, tier: number, width: number): JobKind<"opinion"> {
  return {
    table: "opinion",
    task: "consult",
    pollMs: POLL_MS,
    width,
    due: () => ({ tier, status: "pending", approval: { status: "pending" } }),
    async work({ id }, halt) {
      const startedAt = Date.now();
      const opinion = await ctx.db.opinion.findUniqueOrThrow({
        where: { id },
        include: {
          approval: {
            include: { step: { include: { run: { include: { host: true, hookCall: true } } } } },
          },
        },
      });
      const outcome = await consult(ctx, opinion, halt);
      await ctx.transact((tx) => recordOpinion(tx, opinion, outcome, Date.now() - startedAt));
    },
  };
}

/** Drops the opinions whose request was settled before they were begun: nobody would read them. */
async function dropUnwanted(ctx: Context): Promise<void> {
  const where = {
    status: "pending",
    approval: { status: { not: "pending" } },
    ...notLeased(),
  } as const;
  if ((await ctx.db.opinion.count({ where })) === 0) return;
  await ctx.transact((tx) => tx.opinion.updateMany({ where, data: { status: "dropped" } }));
}
