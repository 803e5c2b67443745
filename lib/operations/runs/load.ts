import { z } from "zod";
import { BelayError } from "@/lib/base";
import {
  type Agenda,
  agendaSchema,
  type Analysis,
  type Approval,
  type HookCall,
  type Host,
  jsonColumn,
  nameWithKey,
  type Run,
  type Step,
  type StepResult,
  stepResultSchema,
  type Tx,
  type Undo,
  type Waiver,
} from "@/lib/platform/db";

export type LoadedApproval = Approval & {
  decidedBy: { name: string } | null;
  votes: { userId: string; comment: string | null; user: { name: string } }[];
};

export type LoadedStep = Omit<Step, "result" | "citedRules" | "agenda"> & {
  agenda: Agenda | null;
  result: StepResult | null;
  citedRules: string[];
  undo: Undo | null;
  replaces: Pick<Step, "runId" | "status"> | null;
  replacement: { runId: number } | null;
  /** The step's latest approval request, in any status. */
  approval: LoadedApproval | null;
};

export type LoadedRun = Run & {
  host: Host;
  requester: { name: string };
  waiver: Waiver | null;
  hookCall: HookCall | null;
  analysis: Pick<Analysis, "id" | "result"> | null;
  steps: LoadedStep[];
};

/** Shown as the requester of a run that no person, key or cluster started. */
export const NO_REQUESTER = "an alert rule";

export function requesterOf(
  run: Pick<Run, "keyName" | "sentBy"> & { requester: { name: string } | null },
): {
  name: string;
} {
  return { name: nameWithKey(run.requester?.name, run.keyName) ?? run.sentBy ?? NO_REQUESTER };
}

export const resultOfStep = jsonColumn("Step", "result", stepResultSchema.nullable());
export const agendaOf = jsonColumn("Step", "agenda", agendaSchema.nullable());
export const citedRulesOf = jsonColumn("Step", "citedRules", z.array(z.string()).nullable());

const NAME = { select: { name: true } };
const RUN_ID = { select: { runId: true } };
const VOTES = { orderBy: { createdAt: "asc" }, include: { user: NAME } } as const;

export async function loadRun(tx: Tx, id: number): Promise<LoadedRun> {
  const run = await tx.run.findUnique({
    where: { id },
    include: {
      host: true,
      waiver: true,
      hookCall: true,
      requester: NAME,
      analysis: { select: { id: true, result: true } },
      steps: {
        orderBy: { position: "asc" },
        include: {
          undo: true,
          replaces: { select: { runId: true, status: true } },
          replacement: RUN_ID,
          approvals: { orderBy: { id: "asc" }, include: { decidedBy: NAME, votes: VOTES } },
        },
      },
    },
  });
  if (!run) throw new BelayError("not_found", `There is no run ${id}.`);
  return {
    ...run,
    host: { ...run.host, cwd: run.hookCall?.cwd ?? run.host.cwd },
    // The key of a waived hook call is the agent's, and not that of the person who waived.
    requester: requesterOf(run.hookCall && run.waiver ? { ...run, keyName: null } : run),
    // A waiver lapses once the run has met another version of the rules.
    waiver: run.ruleVersion && run.ruleVersion !== run.waiver?.ruleVersion ? null : run.waiver,
    steps: run.steps.map(({ approvals, ...step }) => ({
      ...step,
      result: resultOfStep(step),
      agenda: agendaOf(step),
      citedRules: citedRulesOf(step) ?? [],
      approval: approvals.at(-1) ?? null,
    })),
  };
}
