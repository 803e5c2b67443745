import type { ReactNode } from "react";
import { Card } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import { countEnforced, type Standing } from "@/lib/engine/rules";
import type { Inspection } from "@/lib/policy/rulebook";

export function RulesSummary({ inspection }: { inspection: Inspection }): ReactNode {
  const { rules, worded, findings, flagged, tokens, model } = inspection;
  const count = (standing: Standing): number =>
    worded.filter((it) => it.standing === standing).length;
  const found = findings.reduce((sum, { more = 0 }) => sum + 1 + more, flagged.length);
  const figures = [
    ["Constraints", countEnforced(rules.constraints), "The guard enforces these."],
    ["Partly enforced", count("partly"), "Sentences that say more."],
    ["Advice only", count("advice"), "These rest on the model."],
    ["Findings", found, "Shown in and below the file."],
    ["Tokens", tokens, model ? `As ${model} counts.` : "An upper bound."],
  ] as const;
  return (
    <Card>
      <dl className="grid grid-cols-2 md:grid-cols-5">
        {figures.map(([name, value, note]) => (
          <div key={name} className="min-w-0 px-4 py-3">
            <dt className="text-muted">{name}</dt>
            <dd className="text-xl font-semibold tabular-nums">{formatNumber(value)}</dd>
            <dd className="text-xs wrap-anywhere text-muted">{note}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
