// What a hook answers from the guard's verdict alone.
import { explain } from "@/lib/engine/guard";
import { checkCall, type Checked } from "./check-call";
import type { Decision } from "./clients";
import type { ToolCall } from "./input";
import { loadAgentRules } from "./rules";

export interface Answer {
  decision: Decision;
  reason: string;
  checked: Checked;
}

export async function decideAlone(call: ToolCall, file: string | undefined): Promise<Answer> {
  return byVerdict(await checkCall(call, await loadAgentRules(file, call.project, undefined)));
}

export function byVerdict(checked: Checked): Answer {
  const { assessment } = checked;
  if (assessment.verdict === "allow") return { decision: "pass", reason: "", checked };
  return { decision: assessment.verdict, reason: explain(assessment), checked };
}
