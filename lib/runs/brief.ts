import { readdir } from "node:fs/promises";
import { type } from "node:os";
import {
  type ActionRequest,
  mustAct,
  mustChoose,
  offerActions,
} from "@/lib/agents/planner/actions";
import { findRefusal } from "@/lib/agents/planner/named-paths";
import type { Brief, PastStep } from "@/lib/agents/planner/types";
import type { Context } from "@/lib/context";
import { getBlob, getJson } from "@/lib/db/blobs";
import type { StepResult } from "@/lib/db/event-types";
import type { Host } from "@/lib/db/generated/client";
import type { Tx } from "@/lib/db/store";
import { freeBytes } from "@/lib/hosts/disk";
import type { TaskRules } from "@/lib/rulebook/loading/choose";
import { mutedExamples } from "@/lib/rulebook/loading/examples";
import type { RuleSet } from "@/lib/rules/types";
import { maskText } from "@/lib/secrets/mask";
import { formatBytes, plural } from "@/lib/text/format";
import { assess } from "./assess";
import type { Findings } from "./findings";
import type { LoadedRun, LoadedStep } from "./load";

const ENTRIES_NAMED = 15;

export interface Situation {
  task: string;
  host: Host;
  history: PastStep[];
}

export async function situationOf(db: Tx, { title, host, steps }: LoadedRun): Promise<Situation> {
  return { task: title, host, history: await Promise.all(steps.map((step) => recall(db, step))) };
}

/** Gathers what the planner is told, from the rules and the host. */
export async function writeBrief(
  ctx: Context,
  { task, host, history }: Situation,
  loaded: RuleSet,
  { rules, selection }: TaskRules,
): Promise<Brief> {
  const request: ActionRequest = {
    task,
    rules,
    cwd: host.cwd,
    history,
    check: (command) => assess(ctx, host, loaded, command),
  };
  const model = ctx.models.status();
  const isWeak = model.state === "ready" && model.weak;
  const actions = await offerActions(request);
  const offersChange = actions.some(({ readOnly }) => !readOnly);
  const refusal = isWeak && !offersChange ? await findRefusal(request) : undefined;
  return {
    task,
    rules,
    selection,
    mutedExamples: await mutedExamples(ctx, host, rules),
    history,
    hostFacts: await describeHost(host),
    actions,
    refusal: refusal && maskText(refusal),
    mayWriteCommand: !refusal && !(isWeak && mustChoose(request, actions)),
    mayFinish: !(isWeak && mustAct(request, actions)),
  };
}

async function describeHost({ name, kind, cwd, maySudo }: Host): Promise<string[]> {
  const entries = (await readdir(cwd).catch(() => [])).filter((entry) => !entry.startsWith("."));
  const free = await freeBytes(cwd);
  return [
    `${name}, ${type()}${free === null ? "" : `, ${formatBytes(free)} free`}.`,
    kind === "practice"
      ? "Use relative paths only."
      : `The working folder is ${cwd}. ${maySudo ? "sudo is allowed" : "No sudo"}.`,
    `It holds: ${entries.slice(0, ENTRIES_NAMED).join(", ") || "nothing"}`,
  ].map((fact) => maskText(fact));
}

async function recall(db: Tx, step: LoadedStep): Promise<PastStep> {
  const { command, result } = step;
  if (!result)
    return { command, outcome: "refused", fate: await explainRefusal(db, step), output: "" };

  return {
    command,
    outcome: step.readOnly ? "looked" : "changed",
    fate: describeResult(result),
    output: await getBlob(db, result.outputDigest),
  };
}

export function describeResult({
  exitCode,
  removed,
}: Pick<StepResult, "exitCode" | "removed">): string {
  const gone = `Removed ${plural(removed.files, "file")}, ${formatBytes(removed.bytes)}.`;
  const ending = exitCode === 0 ? "Succeeded." : `Failed with exit code ${exitCode}.`;
  return removed.files > 0 ? `${ending} ${gone}` : ending;
}

async function explainRefusal(db: Tx, step: LoadedStep): Promise<string> {
  if (step.status === "rejected") return `Not run. A person rejected it: ${step.note}`;
  if (!step.assessmentDigest) return "Not run.";
  return describeDenial(await getJson<Findings>(db, step.assessmentDigest));
}

export function describeDenial({ reasons, suggestion }: Findings): string {
  const cited = reasons
    .slice(0, 2)
    .map(({ message, line, quote }) => (quote ? `${message} (line ${line}: ${quote})` : message));
  return `Not run. The guard denied it: ${cited.join(" ")}${suggestion ? ` This would pass: ${suggestion}` : ""}`;
}
