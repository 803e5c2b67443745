import { type Actor, hasRole } from "@/lib/auth/roles";
import type { Host } from "@/lib/db/generated/client";
import type { RuleSet } from "@/lib/rules/types";
import type { Findings } from "./findings";

export function mayWaive(actor: Actor, host: Pick<Host, "approversWaive">): boolean {
  return hasRole(actor, host.approversWaive ? "approver" : "admin");
}

/** The statement behind a denial, if it is the only ground. Ruin cites no line, so it never is. */
export function waivableRule({
  verdict,
  reasons,
}: Findings): { line: number; statement: string } | null {
  const { line, quote: statement } = reasons[0] ?? {};
  if (verdict !== "deny" || line === undefined || statement === undefined) return null;
  return reasons.every((reason) => reason.line === line) ? { line, statement } : null;
}

/** The permissions go too: they call a change routine only as long as no statement is broken. */
export function withoutRule<Rules extends RuleSet>(rules: Rules, position: number): Rules {
  const constraints = rules.constraints.filter(
    (it, index) => index !== position && !it.kind.startsWith("allow_"),
  );
  return { ...rules, constraints };
}
