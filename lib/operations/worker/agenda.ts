// A planner can propose several commands at once. Each step then carries those that are to follow it,
// and they become steps one at a time.
import { inheritApproval } from "@/lib/operations/approvals";
import { type LoadedRun, proposeStep } from "@/lib/operations/runs";
import type { Transcript } from "@/lib/operations/transcript";
import type { Config } from "@/lib/platform/context";
import type { AgendaItem, Tx } from "@/lib/platform/db";

interface Proposal {
  by?: "system";
  isPlan: boolean;
  items: AgendaItem[];
  reason: string;
  citedRules: string[];
}

/** Proposes the first of the items, and returns its step's id. */
export async function startAgenda(
  tx: Tx,
  config: Config,
  run: LoadedRun,
  proposal: Proposal,
): Promise<number | undefined> {
  const {
    by = "model",
    isPlan,
    items: [first, ...rest],
    reason,
    citedRules,
  } = proposal;
  if (!first) return undefined;
  const { command, ...about } = first;
  const agenda = { ...about, isPlan, rest };
  return proposeStep(tx, config, run, {
    command,
    agenda,
    reason,
    citedRules,
    position: run.steps.length + 1,
    by,
  });
}

/** One look may fail and leave the others worth making. In a plan, any surprise stops the rest. */
export function goesOn({ steps }: LoadedRun, { freshAfter }: Transcript): boolean {
  const last = steps.at(-1);
  if (!last?.agenda?.rest.length || last.position <= (freshAfter ?? 0)) return false;
  return last.agenda.isPlan ? last.status === "succeeded" : last.readOnly && last.result !== null;
}

export async function continueAgenda(tx: Tx, config: Config, run: LoadedRun): Promise<void> {
  const last = run.steps.at(-1);
  if (!last?.agenda) return;
  const { agenda, approval, reason, citedRules } = last;
  // The planner's reason goes as far as the plan's first change, where people read it.
  const why = agenda.isCheck && reason ? { reason, citedRules } : { reason: "", citedRules: [] };
  const rest = { isPlan: agenda.isPlan, items: agenda.rest, ...why };
  const stepId = await startAgenda(tx, config, run, rest);
  if (approval && stepId !== undefined)
    await inheritApproval(tx, approval, { id: stepId, runId: run.id });
}
