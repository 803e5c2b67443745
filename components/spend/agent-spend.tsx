import type { ReactNode } from "react";
import { Card, Disclosure, Figures, Revealed, Section, TextLink } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import {
  type AgentFigures,
  type AgentLine,
  type AgentsMonth,
  formatDollars,
  nameMonth,
} from "@/lib/team/spend";
import { AgentSetUp } from "./agent-set-up";

interface AgentSpendProps {
  month: string;
  spend: AgentsMonth | null;
  publicUrl: string;
}

export function AgentSpend({ month, spend, publicUrl }: AgentSpendProps): ReactNode {
  return (
    <div id="agents" className="scroll-mt-16 border-t pt-6">
      <Section
        title="Your team's own agents"
        lead="What the agents report, at their own prices. It is not a bill, and counts towards no tier or cap."
      >
        {spend ? (
          <div className="space-y-4">
            <Card className="p-3">
              <p className="text-xl font-semibold tabular-nums">
                {formatDollars(spend.total.nanodollars)}
              </p>
              <p className="text-muted">Reported in {nameMonth(month)}, by days in UTC.</p>
            </Card>
            <Table heading="Person" lines={spend.people} total={spend.total} />
            <Table heading="Model" lines={spend.models} total={spend.total} />
            <Table heading="Session" lines={spend.sessions} total={spend.total} />
            <Disclosure label="Connect another agent">
              <AgentSetUp publicUrl={publicUrl} />
            </Disclosure>
          </div>
        ) : (
          <Card className="space-y-2 p-3">
            <p className="font-medium">No agent has reported any spend in {nameMonth(month)}</p>
            <AgentSetUp publicUrl={publicUrl} />
          </Card>
        )}
      </Section>
    </div>
  );
}

/** For the top of the page, where the caps alone would pass for all that the team spends. */
export function AgentSpendLink({ spend }: { spend: AgentsMonth }): ReactNode {
  return (
    <p>
      Apart from these caps,{" "}
      <a className="link" href="#agents">
        your team&apos;s own agents report {formatDollars(spend.total.nanodollars)}
      </a>
      .
    </p>
  );
}

function Table(props: { heading: string; lines: AgentLine[]; total: AgentFigures }): ReactNode {
  const { heading, lines, total } = props;
  return (
    <Figures
      label={`Agents by ${heading.toLowerCase()}`}
      headings={[heading, "Reported", "Tokens in", "Tokens out", "Cache read", "Cache write"]}
      rows={lines.map((line) => [drawName(line), ...figuresOf(line)])}
      total={["Total", ...figuresOf(total)]}
    />
  );
}

function figuresOf(it: AgentFigures): string[] {
  const tokens = [it.inputTokens, it.outputTokens, it.cacheReadTokens, it.cacheWriteTokens];
  return [
    it.nanodollars > 0 ? formatDollars(it.nanodollars) : "–",
    ...tokens.map((count) => (count > 0 ? formatNumber(count) : "–")),
  ];
}

function drawName({ name, note, href }: AgentLine): ReactNode {
  const text = <Revealed text={name} />;
  return (
    <div className="min-w-48">
      <span className="line-clamp-2">{href ? <TextLink href={href}>{text}</TextLink> : text}</span>
      {note && (
        <span className="line-clamp-2 text-xs text-muted">
          <Revealed text={note} />
        </span>
      )}
    </div>
  );
}
