import { formatList, formatUtc, parseInput, plural, rowId } from "@/lib/base";
import type { ApprovalShape } from "@/lib/edges/api";
import { HIGH_RISK } from "@/lib/engine/guard";
import { describeConsequences } from "@/lib/operations/approvals";
import { findServer, Remote } from "./remote";
import { describeCheck, describeHostPreviews, describeRehearsal, show } from "./terminal";

interface Options {
  server?: string;
}

/** `belay approvals` */
export async function listApprovals(options: Options & { json?: boolean }): Promise<void> {
  const remote = new Remote(findServer(options.server));
  const approvals: ApprovalShape[] = [];
  let cursor: string | null = null;
  do {
    const page: { approvals: ApprovalShape[]; next: string | null } = await remote.get(
      "/approvals",
      {
        status: "pending",
        limit: "100",
        ...(cursor && { cursor }),
      },
    );
    approvals.push(...page.approvals);
    cursor = page.next;
  } while (cursor);
  const oldestFirst = approvals.toReversed();
  if (options.json) return console.log(JSON.stringify(oldestFirst));
  if (approvals.length === 0) console.log("Nothing waits for approval.");
  oldestFirst.forEach(showApproval);
}

export async function approve(
  id: string,
  options: Options & { confirm?: string; overrule?: boolean; comment?: string },
): Promise<void> {
  const remote = new Remote(findServer(options.server));
  const path = `/approvals/${parseInput(rowId, id)}`;
  const approval = await remote.get<ApprovalShape>(path);
  showApproval(approval);
  const { missing } = await remote.post<ApprovalShape>(`${path}/decision`, {
    decision: "approve",
    confirmation: options.confirm,
    comment: options.comment,
    objectionsSeen: options.overrule ? approval.objections.length : 0,
  });
  const more = plural(missing, "more person", "more people");
  console.log(missing === 0 ? "Approved." : `Your approval is recorded. It needs ${more}.`);
}

export async function reject(id: string, options: Options & { reason: string }): Promise<void> {
  const path = `/approvals/${parseInput(rowId, id)}/decision`;
  const decision = { decision: "reject", reason: options.reason };
  await new Remote(findServer(options.server)).post(path, decision);
  console.log("Rejected.");
}

function showApproval(approval: ApprovalShape): void {
  const { id, host, cwd, agent, requester, command, check, objections, expiresAt, url } = approval;
  show(`Approval ${id}: ${agent ?? host}, in ${cwd}, asked by ${requester}`);
  // An older server sends neither.
  const { target = host, groups = [] } = approval;
  const flags = [
    ...(check.risk >= HIGH_RISK ? [`--confirm '${target.replaceAll("'", "'\\''")}'`] : []),
    ...(objections.length > 0 ? ["--overrule"] : []),
  ];
  const lines = [
    `$ ${command}`,
    describeCheck(check),
    ...describeRehearsal(check),
    ...describeHostPreviews(check),
    ...describeConsequences(check),
    ...objections,
    ...(groups.length > 0 ? [`To be decided by ${formatList(groups)}.`] : []),
    ...(flags.length > 0 ? [`To approve it, add ${flags.join(" ")}.`] : []),
    `Expires ${formatUtc(new Date(expiresAt))}. ${url}`,
  ];
  show(lines.join("\n"), "  ");
  console.log();
}
