import clsx from "clsx";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Revealed } from "@/components/ui/code";
import { Card } from "@/components/ui/layout";
import type { RuleSet } from "@/lib/rules/types";
import { formatNumber } from "@/lib/text/format";

const LINES_SHOWN = 5000;

/** The file as written, with the lines that the guard enforces marked. */
export function RuleFile({ rules }: { rules: RuleSet }): ReactNode {
  const enforced = new Set(rules.constraints.map(({ line }) => line));
  const headings = new Map(rules.sections.map(({ startLine, id }) => [startLine, id]));
  const lines = (rules.documents[0]?.text ?? "").trimEnd().split("\n");
  return (
    <Card className="py-2 font-mono text-xs/5">
      {lines.slice(0, LINES_SHOWN).map((text, index) => {
        const line = index + 1;
        return (
          <div
            key={line}
            id={`L${line}`}
            className={clsx(
              "flex scroll-mt-40 items-start gap-3 pr-3 target:bg-caution-tint",
              enforced.has(line) && "bg-accent-tint",
            )}
          >
            <span className="w-10 shrink-0 text-right text-muted select-none">{line}</span>
            <span
              className={clsx(
                "min-w-0 grow wrap-anywhere whitespace-pre-wrap",
                headings.has(line) && "font-bold",
              )}
            >
              <Revealed text={text} />
            </span>
            <span className="font-sans text-muted select-none">
              {enforced.has(line) ? (
                <Badge tone="active" icon={Lock} label="Enforced" />
              ) : (
                headings.get(line)
              )}
            </span>
          </div>
        );
      })}
      {lines.length > LINES_SHOWN && (
        <p className="mt-2 border-t px-3 pt-2 font-sans text-muted">
          Another {formatNumber(lines.length - LINES_SHOWN)} lines apply too, but are not shown.
        </p>
      )}
    </Card>
  );
}
