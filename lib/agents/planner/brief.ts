import { formatBytes } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { freeBytesAt, machineOf } from "@/lib/platform/machines";
import { assess } from "@/lib/policy/assessment";
import { mutedExamples, type TaskRules } from "@/lib/policy/rulebook";
import { type ActionRequest, offerActions } from "./actions";
import type { Brief, Situation } from "./types";

const ENTRIES_NAMED = 15;

/** Gathers what the model is told from the rules and the host, and leaves it every choice. */
export async function writeBrief(
  ctx: Context,
  situation: Situation,
  chosen: TaskRules,
): Promise<Brief> {
  const { task, host, history, data, isFresh } = situation;
  return {
    task,
    history,
    data,
    isFresh,
    rules: chosen.rules,
    selection: chosen.selection,
    actions: await offerActions(actionRequest(ctx, situation, chosen)),
    mutedExamples: await mutedExamples(ctx, host, chosen.rules),
    hostFacts: await describeHost(ctx, host),
    mayWriteCommand: true,
    mayFinish: true,
  };
}

/** Actions come from the masked rules, which the model sees, and are checked by the real ones. */
export function actionRequest(
  ctx: Context,
  { task, host, rules, history }: Situation,
  chosen: TaskRules,
): ActionRequest {
  const check: ActionRequest["check"] = (command) => assess(ctx, host, rules, command);
  return { task, history, rules: chosen.rules, cwd: host.cwd, check };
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
