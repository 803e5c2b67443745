import {
  type ActionRequest,
  type Brief,
  findRefusal,
  mustAct,
  mustChoose,
  offerActions,
} from "@/lib/agents/planner";
import { formatBytes } from "@/lib/base/text";
import type { RuleSet } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { freeBytesAt, machineOf } from "@/lib/platform/machines";
import { assess } from "@/lib/policy/assessment";
import { mutedExamples, type TaskRules } from "@/lib/policy/rulebook";
import { isPlannerWeak } from "@/lib/team/settings";

const ENTRIES_NAMED = 15;

type Situation = Pick<Brief, "task" | "history" | "data" | "isFresh"> & { host: Host };

/** Gathers what the planner is told, from the rules and the host. */
export async function writeBrief(
  ctx: Context,
  { task, host, history, ...rest }: Situation,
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
  const isWeak = isPlannerWeak(ctx);
  const actions = await offerActions(request);
  const offersChange = actions.some(({ readOnly }) => !readOnly);
  const refusal = isWeak && !offersChange ? await findRefusal(request) : undefined;
  return {
    ...rest,
    task,
    rules,
    selection,
    mutedExamples: await mutedExamples(ctx, host, rules),
    history,
    hostFacts: await describeHost(ctx, host),
    actions,
    refusal: refusal && maskText(refusal),
    mayWriteCommand: !refusal && !(isWeak && mustChoose(request, actions)),
    mayFinish: !(isWeak && mustAct(request, actions)),
  };
}

async function describeHost({ config }: Context, host: Host): Promise<string[]> {
  const { name, kind, cwd, maySudo, kubeContext } = host;
  const machine = machineOf(host, config);
  const facts = await machine.facts();
  const [names] = await facts.names([cwd]);
  const entries = Array.isArray(names) ? names.filter((it) => !it.startsWith(".")).sort() : [];
  const free = await freeBytesAt(cwd, facts);
  return [
    `${name}, ${machine.system}${free === null ? "" : `, ${formatBytes(free)} free`}.`,
    kind === "practice"
      ? "Use relative paths only."
      : `The working folder is ${cwd}. ${maySudo ? "sudo is allowed" : "No sudo"}.`,
    ...(kubeContext ? [`kubectl already uses the context ${kubeContext}. Name no other.`] : []),
    `It holds: ${entries.slice(0, ENTRIES_NAMED).join(", ") || "nothing"}`,
  ].map((fact) => maskText(fact));
}
