// What a planner would answer, for the scripted model server.
import type { ScriptedReply } from "./scripted-ollama";

export const OLD_LOGS = "find var/log -type f -mtime +7 -delete";

export function plans(command: string, rules: string[] = []): ScriptedReply {
  return { json: { action: "command", command, reason: "It serves the task.", rules } };
}

/** Answers of a model that has passed the planner's test. */
export const investigates = {
  look: (...commands: string[]): ScriptedReply => ({
    json: { cause: "It is not known yet.", fix: "", action: "look", commands },
  }),
  plan: (...steps: [command: string, check: string][]): ScriptedReply => ({
    json: {
      cause: "The port is wrong.",
      fix: "",
      action: "plan",
      steps: steps.map(([command, check]) => ({ command, expects: "It works.", check })),
      rules: [],
    },
  }),
  finish: (report = "All done."): ScriptedReply => ({
    json: { cause: "", fix: "", action: "finish", report },
  }),
};

export function finishes(report = "All done."): ScriptedReply {
  return { json: { action: "finish", report } };
}

/** An analyst's answer. */
export function finds(statement: string, evidence_ids = ["E1"], confidence = 90): ScriptedReply {
  return { json: { claims: [{ statement, evidence_ids, confidence }], limitations: [] } };
}
