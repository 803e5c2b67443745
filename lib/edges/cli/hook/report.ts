// A call and its check, as the server is told of them.
import { hostname, userInfo } from "node:os";
import { destinationsOf, LOCALHOST } from "@/lib/engine/shell";
import { lineAt } from "@/lib/engine/rules";
import { type HookRequest, MOST_REASONS_SENT } from "@/lib/operations/hooks";
import type { Checked } from "./check-call";
import type { ToolCall } from "./input";

const MAX_PLACES = 50;

export function describeCaller(
  call: ToolCall,
): Required<Pick<HookRequest, "client" | "machine" | "session" | "callId">> {
  return {
    client: call.client.title,
    machine: hostname(),
    session: { id: call.sessionId, user: userInfo().username, project: call.project },
    callId: call.id,
  };
}

/** It lists the `most` largest files. */
export function describeCall(
  call: ToolCall,
  { assessment: whole, rules }: Checked,
  most: number,
): Omit<HookRequest, "ruleVersion"> {
  // These are for this machine's own use, and can be long.
  const { structure, calls = [], unread, targets, changeKinds, ...rest } = whole;
  const { cluster, previewable, ...assessment } = rest;
  const places = calls
    .flatMap(destinationsOf)
    .flatMap(({ kind, name }) =>
      /^(host|context)$/.test(kind) && name !== LOCALHOST ? (name ?? []) : [],
    );
  return {
    ...describeCaller(call),
    ...{ tool: call.action.tool, intent: call.intent, cwd: call.cwd, command: call.label },
    places: [...new Set([...places, ...(cluster?.environments ?? [])])].slice(0, MAX_PLACES),
    assessment: {
      ...assessment,
      reasons: assessment.reasons
        .slice(0, MOST_REASONS_SENT)
        .map((it) => ({ ...it, quote: rules && lineAt(rules, it)?.trim() })),
      affected: assessment.affected.toSorted((a, b) => b.bytes - a.bytes).slice(0, most),
      affectedCount: assessment.affected.length,
    },
  };
}
