import type { ReactNode } from "react";
import { Figures, Revealed, Section, TextLink } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import { type Amounts, formatDollars, type SpendLine } from "@/lib/team/spend";

interface CostTableProps {
  title: string;
  heading: string;
  lines: SpendLine[];
  actions?: ReactNode;
}

export function CostTable({ title, heading, lines, actions }: CostTableProps): ReactNode {
  const sum = (part: keyof Amounts): number => lines.reduce((all, line) => all + line[part], 0);
  const total = { calls: sum("calls"), billed: sum("billed"), estimated: sum("estimated") };
  return (
    <Section title={title} actions={actions}>
      <Figures
        label={title}
        headings={[heading, "Calls", "Billed", "Estimated"]}
        rows={lines.map((line) => [drawName(line), ...figuresOf(line)])}
        total={["Total", ...figuresOf(total)]}
      />
    </Section>
  );
}

function figuresOf({ calls, billed, estimated }: Amounts): string[] {
  const dollars = [billed, estimated].map((nanos) => (nanos > 0 ? formatDollars(nanos) : "–"));
  return [formatNumber(calls), ...dollars];
}

function drawName({ name, note, href }: SpendLine): ReactNode {
  const text = <Revealed text={name} />;
  return (
    <span className="line-clamp-3">
      {href ? <TextLink href={href}>{text}</TextLink> : text}
      {note && <span className="text-xs text-muted"> {note}</span>}
    </span>
  );
}
