import { type Layout, layoutSchema } from "@/lib/agents/planner";
import { describeObjections, readOpinions, type StoredOpinion } from "@/lib/agents/tiers";
import { type GrantOffer, offerGrant, readTally, type Tally } from "@/lib/operations/approvals";
import {
  findBlocker,
  findRunInFront,
  listGroup,
  type LoadedRun,
  type LoadedStep,
  loadRun,
  type Member,
} from "@/lib/operations/runs";
import { type Health, judgeHealth } from "@/lib/operations/transcript";
import { type Leftovers, readLeftovers } from "@/lib/operations/undo";
import {
  DELETED_TEXT,
  findBulk,
  getJson,
  parseBlob,
  readRunEvents,
  type Tx,
} from "@/lib/platform/db";
import { messagesSchema } from "@/lib/platform/models";
import { readAssessment, type StoredAssessment } from "@/lib/policy/assessment";
import { type CallContext, readCallContext } from "./session";
import type { Field, Span } from "./spans";
import { buildTrace } from "./trace";

export type StepView = Omit<LoadedStep, "sealedCommand"> & {
  assessment: StoredAssessment | null;
  output: string | null;
  /** Only while it waits for approval. */
  tally: Tally | null;
  /** What the next voter may extend their yes to. */
  grant?: GrantOffer;
  opinions: StoredOpinion[];
  /** What each tier that objects has said. */
  objections: string[];
  leftovers?: Leftovers;
  /** Only for a hook's call. */
  call?: CallContext;
};

export interface StepInRun {
  run: Omit<LoadedRun, "steps"> & { layout: Layout | null };
  step: StepView;
}

export interface RunView extends Omit<LoadedRun, "steps"> {
  steps: StepView[];
  trace: Span[];
  layout: Layout | null;
  health: Health;
  /** The runs that the task's other goals became. */
  siblingIds: number[];
  /** The latest about the rules, and the latest about output. The trace holds them all. */
  truncationWarnings: string[];
  /** The planner's own last word. A claim, not a finding. */
  report: string | null;
  /** The run that this one's cleared command is queued behind. */
  queuedBehind: number | null;
  /** The runs that took the same task to a group, and the one of them that this one waits for. */
  group: Member[];
  blocker: Member | undefined;
  /** When this was read, which is where spans under way end for now. */
  readAtMs: number;
}

/** All that a run's page shows. */
export async function viewRun(db: Tx, id: number): Promise<RunView> {
  const run = await loadRun(db, id);
  const events = await readRunEvents(db, id);
  const warnings = events.flatMap((it) => (it.type === "prompt.truncated" ? it.data : []));
  const latest = new Map(
    warnings.map(({ message, sectionIds }) => [sectionIds.length > 0, message]),
  );
  const isReady = run.kind !== "external" && run.steps.at(-1)?.status === "ready";
  const inFront = isReady ? await findRunInFront(db, run.host) : undefined;
  const group = await listGroup(db, run);
  return {
    ...run,
    group,
    blocker: run.endedAt ? undefined : findBlocker(group, run),
    queuedBehind: inFront === undefined || inFront === id ? null : inFront,
    steps: await Promise.all(run.steps.map((step) => viewStep(db, run, step))),
    trace: buildTrace(events),
    health: judgeHealth(run, events),
    siblingIds: events.find((event) => event.type === "run.split")?.data.others ?? [],
    layout: await readLayout(db, run),
    truncationWarnings: [...latest.values()],
    report: events.find((event) => event.type === "plan.reported")?.data.report ?? null,
    readAtMs: Date.now(),
  };
}

/** Of the run's latest prompt. */
export async function readLayout(db: Tx, { layoutDigest }: LoadedRun): Promise<Layout | null> {
  return layoutDigest ? getJson(db, layoutDigest, layoutSchema) : null;
}

export async function viewStep(
  db: Tx,
  run: LoadedRun,
  { sealedCommand, ...step }: LoadedStep,
): Promise<StepView> {
  // Beside its buttons stands what that approval is bound to, even if the run has just moved on.
  const shownDigest = (step.status === "awaiting" ? step.approval : step)?.assessmentDigest;
  const { status, approval } = step;
  const assessment = shownDigest ? await readAssessment(db, shownDigest) : null;
  const tally = status === "awaiting" && approval ? await readTally(db, approval.id) : null;
  const opinions = approval ? await readOpinions(db, approval.id) : [];
  return {
    ...step,
    ...{ assessment, tally, opinions },
    grant: tally ? offerGrant(run, assessment, tally) : undefined,
    objections: describeObjections(opinions),
    leftovers: step.undo ? await readLeftovers(db, step.runId, step.undo) : undefined,
    call: await readCallContext(db, step.runId, step.status === "awaiting"),
    output: step.result
      ? ((await findBulk(db, step.result.outputDigest)) ?? DELETED_TEXT)
      : step.liveOutput,
  };
}

export async function readLiveOutput(db: Tx, stepId: number): Promise<string | null> {
  const step = await db.step.findUnique({ where: { id: stepId }, select: { liveOutput: true } });
  return step?.liveOutput ?? null;
}

/** A span's inputs and outputs as text. They can be large, so only the chosen span's are read. */
export async function readFields(db: Tx, span: Span): Promise<{ label: string; text: string }[]> {
  return (await Promise.all(span.fields.map((field) => readField(db, field)))).flat();
}

async function readField(db: Tx, field: Field): Promise<{ label: string; text: string }[]> {
  if ("text" in field) return [field];
  const { label, digest, form } = field;
  const text = await findBulk(db, digest);
  if (text === null) return [{ label, text: DELETED_TEXT }];
  if (form === "text") return [{ label, text }];
  if (form === "json") return [{ label, text: JSON.stringify(JSON.parse(text), null, 2) }];
  const messages = parseBlob({ digest, text }, messagesSchema);
  return messages.map(({ role, content }) => ({ label: `${label}, ${role}`, text: content }));
}
