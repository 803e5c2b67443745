import { formatList } from "@/lib/base";
import { type Actor, hasRole } from "@/lib/team/auth";
import type { Tally } from "./tally";

export function whyNotApprove(tally: Tally, actor: Actor): string | undefined {
  if (!hasRole(actor, "approver"))
    return `You are ${actor.role === "auditor" ? "an auditor" : "a viewer"}. An approver must decide.`;
  if (tally.awaited.some(({ id }) => id === actor.id)) return undefined;
  if (tally.votes.some(({ userId, counts }) => counts && userId === actor.id)) {
    // If the quorum was lowered to the votes already given, one voter must approve again.
    return tally.missing === 0 ? undefined : "You have approved this. It needs someone else too.";
  }
  if (tally.barred.includes(actor.id))
    return "You asked for this command, and solo mode is off on this host, so you cannot approve it.";
  const short = tally.groups.filter(({ missing }) => missing > 0).map(({ name }) => name);
  return short.length > 0
    ? `The rules leave this to ${formatList(short)}, and you are not a member.`
    : "You are not among the people who may approve on this host.";
}
