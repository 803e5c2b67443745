// What a task's context holds now, worked out from its steps and events.
import { describeFinding, resultOfAnalysis } from "@/lib/agents/analyst";
import { type Data, readFullTask, type Turn } from "@/lib/agents/planner";
import { BelayError } from "@/lib/base";
import { type LoadedRun, type LoadedStep, loadRun } from "@/lib/operations/runs";
import {
  DELETED_TEXT,
  findBulk,
  readRunEvents,
  type Signal,
  type TextOrigin,
  type Tx,
} from "@/lib/platform/db";
import { readAssessment } from "@/lib/policy/assessment";
import { describeDenial, describeResult, describeSurprise } from "./fates";

/** Of the commands and pastes of the runs that a follow-up goes on from. */
const MOST_RECALLED = 20;

export interface Transcript {
  goal: string;
  data: (Data & { source: TextOrigin })[];
  /** Every command that was run or refused, in this context or before it. */
  turns: Turn[];
  /** The position of the last command before this context began. Null in a run's first context. */
  freshAfter: number | null;
  refreshes: number;
  /** Raised since the latest fresh context. */
  signals: Signal[];
  earlierSignals: Signal[];
}

export async function readTranscript(db: Tx, run: LoadedRun): Promise<Transcript> {
  const events = await readRunEvents(db, run.id, "context.");
  // Passing over one could put text that was discarded before the model again.
  const unreadable = events.find((event) => event.type === "unreadable");
  if (unreadable) throw new BelayError("unavailable", unreadable.data.problem);
  const refreshes = events.filter((event) => event.type === "context.refreshed");
  const latest = refreshes.at(-1);
  const discarded = refreshes.flatMap(({ data }) => data.discarded);
  const signals = events.filter((event) => event.type === "context.signalled");
  const isCurrent = ({ seq }: { seq: number }): boolean => seq > (latest?.seq ?? 0);
  const readings = events.filter((event) => event.type === "context.extracted");

  const turns: Turn[] = [];
  // Skips commands that were withdrawn: they were neither run nor refused.
  for (const step of run.steps.filter((it) => it.result ?? /denied|rejected/.test(it.status))) {
    const isOld = step.position <= (latest?.data.after ?? 0);
    const reading = readings.find(({ stepId }) => stepId === step.id);
    const outputDigest = (!isOld && reading?.data.extractDigest) || step.result?.outputDigest;
    const isKept = outputDigest && !discarded.includes(step.position);
    const recalled = step.result
      ? recallRun(step, step.result)
      : await recallRefused(db, step, isOld);
    turns.push({
      ...recalled,
      fate: recalled.fate + (isOld ? "" : describeSurprise(step)),
      command: step.command,
      output: isKept ? ((await findBulk(db, outputDigest)) ?? DELETED_TEXT) : "",
      position: step.position,
      stepId: step.id,
      succeeded: step.status === "succeeded",
      wasRead: isOld || reading !== undefined,
    });
  }

  const data = discarded.includes("earlier") ? [] : await recallEarlier(db, run);
  if (run.paste && !discarded.includes("paste"))
    data.push({ source: "paste", label: "Pasted with the task", text: run.paste });
  const finding = !latest && run.analysis && resultOfAnalysis(run.analysis)?.artifact;
  if (finding)
    data.push({ source: "finding", label: "An analyst's claims", text: describeFinding(finding) });

  return {
    goal: await readFullTask(db, run),
    data,
    turns,
    freshAfter: latest?.data.after ?? null,
    refreshes: refreshes.length,
    signals: signals.filter(isCurrent).map((event) => event.data),
    earlierSignals: signals.filter((event) => !isCurrent(event)).map((event) => event.data),
  };
}

/** What a follow-up inherits. Only the people's words count as the task: the rest is data, as any output is. */
async function recallEarlier(db: Tx, { followsId }: LoadedRun): Promise<Transcript["data"]> {
  if (followsId === null) return [];
  const run = await loadRun(db, followsId);
  const { data, turns } = await readTranscript(db, run);
  const [reported] = await readRunEvents(db, run.id, "plan.reported");
  const report = reported?.type === "plan.reported" ? reported.data.report : "";
  const all = [
    ...data,
    ...turns
      .filter((it) => !it.isForgotten)
      .map((it) => ({ label: `Earlier: $ ${it.command}\n${it.fate}`, text: it.output })),
    { label: `That run ended. ${run.outcome} The planner's report`, text: report },
  ];
  return all.slice(-MOST_RECALLED).map((it) => ({ ...it, source: "earlier" }));
}

type Recalled = Pick<Turn, "outcome" | "fate" | "isForgotten">;

function recallRun({ readOnly }: LoadedStep, result: NonNullable<LoadedStep["result"]>): Recalled {
  return { outcome: readOnly ? "looked" : "changed", fate: describeResult(result) };
}

/** After a fresh context, the model is shown only a person's reason, not its own command. */
async function recallRefused(db: Tx, step: LoadedStep, isForgotten: boolean): Promise<Recalled> {
  const assessment = await readAssessment(db, step.assessmentDigest ?? "");
  const [rejection, denial] = isForgotten
    ? [`A person rejected a plan (${assessment.summary}): ${step.note}`, ""]
    : [`Not run. A person rejected it: ${step.note}`, describeDenial(assessment)];
  return { outcome: "refused", fate: step.status === "rejected" ? rejection : denial, isForgotten };
}
