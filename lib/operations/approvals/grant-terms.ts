// What can be granted, to whom, and for how long.
import { z } from "zod";
import { HOUR_MS, MINUTE_MS, sha256 } from "@/lib/base";
import type { LoadedRun } from "@/lib/operations/runs";
import { isAtRisk } from "@/lib/operations/undo";
import { type Grant, jsonColumn, type Tx } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";

export const GRANT_SPANS = ["session", "30min"] as const;
export type GrantSpan = (typeof GRANT_SPANS)[number];

/** No client says when its session is over, so a grant for one has a limit too. */
export const LASTS_MS: Record<GrantSpan, number> = {
  session: 8 * HOUR_MS,
  "30min": 30 * MINUTE_MS,
};

/** The expiry of a grant that some voters have asked for, while the quorum is not yet complete. */
export const PROPOSED = new Date(0);

export type Asker = Pick<LoadedRun, "host" | "hookCall" | "waiver" | "keyId" | "requesterId">;

export const deedsOf = jsonColumn("Grant", "deeds", z.array(z.string()));

export function spanOf({ sessionId }: Pick<Grant, "sessionId">): GrantSpan {
  return sessionId === null ? "30min" : "session";
}

/** What a grant for this command would cover. Undefined if none can be given for it, or cover it. */
export function grantableDeeds(run: Asker, assessment: StoredAssessment): string[] | undefined {
  const { verdict, deeds, retry, affected, affectedCount } = assessment;
  if (verdict !== "ask" || !deeds?.length || run.waiver || retry || assessment.laterSteps)
    return undefined;
  if (run.hookCall) return deeds;
  const hasAsker = run.requesterId !== null || run.keyId !== null;
  // Where Belay destroys files itself, an approver chooses each time whether it keeps a copy.
  const losesFiles = affected.some(isAtRisk) || affectedCount > affected.length;
  return hasAsker && !losesFiles && run.host.mode !== "suggest" ? deeds : undefined;
}

/** One agent, or one person or key, in one folder. Deeds with no place of their own happen there. */
export async function holderOf(db: Tx, run: Asker): Promise<string> {
  const { host, hookCall: call, keyId, requesterId } = run;
  const session = call?.sessionId
    ? await db.agentSession.findUnique({ where: { id: call.sessionId } })
    : null;
  const place = call
    ? [call.client, call.machine, call.cwd, session?.agentId]
    : [host.cwd, host.address, host.hostKey, host.kubeContext];
  return sha256(JSON.stringify([host.id, keyId, requesterId, ...place]));
}
