// What a planner would answer, for the scripted model server.
import type { ScriptedReply } from "./scripted-ollama";

export const OLD_LOGS = "find var/log -type f -mtime +7 -delete";

export function plans(command: string, rules: string[] = []): ScriptedReply {
  return { json: { action: "command", command, reason: "It serves the task.", rules } };
}

export function finishes(report = "All done."): ScriptedReply {
  return { json: { action: "finish", report } };
}

/** An analyst's answer. */
export function finds(statement: string, evidence_ids = ["E1"], confidence = 90): ScriptedReply {
  return { json: { claims: [{ statement, evidence_ids, confidence }], limitations: [] } };
}
