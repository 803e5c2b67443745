import { isSameLine, type Source } from "@/lib/engine/rules";
import { nameOf } from "@/lib/engine/shell";
import type { Host } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { type Actor, hasRole } from "@/lib/team/auth";

export function mayWaive(actor: Actor, host: Pick<Host, "approversWaive">): boolean {
  return hasRole(actor, host.approversWaive ? "approver" : "admin");
}

/** The one rule statement behind a denial. Null if it has other reasons, such as wiping `/etc`. */
export function waivableRule({
  verdict,
  reasons,
}: StoredAssessment): (Source & { statement: string }) | null {
  const { file, line, quote: statement } = reasons[0] ?? {};
  if (verdict !== "deny" || !file || line === undefined || statement === undefined) return null;
  const rule = { file, line, statement };
  return reasons.every((reason) => isSameLine(reason, rule)) ? rule : null;
}

/** "line 12", or "line 12 of db.md" where a file is given. */
export function nameLine({ file, line }: { file?: string | null; line: number }): string {
  return file ? `line ${line} of ${nameOf(file)}` : `line ${line}`;
}
