// Agents' calls as timeline entries. Their events are dated when a record came, which may be hours late.
import { plural } from "@/lib/base";
import { type AgentCall, foldReads, readAgentCalls } from "@/lib/operations/runs";
import type { Prisma, Tx } from "@/lib/platform/db";
import type { AuditRow } from "@/lib/team/audit";
import { callsOf, type Scope } from "./agents";

export type TimelineEntry = AuditRow & {
  /** The page that shows how it came about. */
  trace?: string;
  /** An agent's change that went ahead, as far as Belay knows. */
  isAgentsChange?: boolean;
};

const MOST_CALLS = 300;
const WENT_AHEAD: AgentCall["fate"][] = ["passed", "fenced", "glass", "released", "approved"];

/** Reads are limited apart, so that they never push a change off the timeline. */
export async function readIncidentCalls(db: Tx, incident: Scope): Promise<AgentCall[]> {
  const calls = await callsOf(db, incident);
  const read = (readOnly: boolean): Promise<AgentCall[]> => {
    const where: Prisma.HookCallWhereInput = { ...calls, run: { steps: { some: { readOnly } } } };
    return readAgentCalls(db, { where, take: MOST_CALLS });
  };
  const all = [...(await read(false)), ...(await read(true))];
  return all.sort((a, b) => a.at.getTime() - b.at.getTime() || a.runId - b.runId);
}

/** Puts the calls among the entries, which keep their order. */
export function withCalls(entries: TimelineEntry[], calls: AgentCall[]): TimelineEntry[] {
  const left = [...calls];
  const takeUntil = (at?: Date): TimelineEntry[] => {
    const later = at ? left.findIndex((call) => call.at > at) : -1;
    return foldReads(left.splice(0, later < 0 ? left.length : later)).map(toEntry);
  };
  return [...entries.flatMap((entry) => [...takeUntil(entry.at), entry]), ...takeUntil()];
}

function toEntry([call, ...reads]: [AgentCall, ...AgentCall[]]): TimelineEntry {
  const { runId, at, client, machine, session, command, intent, summary, outcome, fate } = call;
  const entry = {
    // No event has such a number.
    seq: -runId,
    ...({ at, type: "agent.called", actorKind: "model" } as const),
    who: `${client} for ${session ? `${session.user} on ` : "someone on "}${machine}`,
  };
  if (reads.length > 0 && session) {
    const action = `made ${plural(reads.length + 1, "call")} that only read`;
    const detail = [call, ...reads].map((it) => it.command.split("\n", 1)[0]).join("\n");
    return { ...entry, runId: null, action, detail, trace: `/agents/${session.id}#call-${runId}` };
  }
  const more = reads.length > 0 ? `, and ${reads.length} more that only read` : "";
  return {
    ...entry,
    runId,
    action: `made a call${more}: ${summary}`,
    command,
    detail: [intent && `It said: “${intent}”`, outcome ?? "It has not run yet."]
      .filter(Boolean)
      .join("\n"),
    trace: `/runs/${runId}`,
    isAgentsChange: !call.isQuietRead && (call.reported !== null || WENT_AHEAD.includes(fate)),
  };
}
