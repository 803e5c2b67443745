import type { ReactNode } from "react";
import { Card, Figures, Section, TextLink } from "@/components/ui";
import { formatDuration, formatNumber, plural } from "@/lib/base";
import {
  describePrice,
  formatDollars,
  type Latency,
  type Settler,
  TIER_NAMES,
  type TopTier,
} from "@/lib/team/spend";

const SETTLERS: Record<Settler, string> = {
  guard: "The guard alone",
  verify: "Verify",
  review: "Review",
  person: "A person, with no tier’s verdict",
};

export function SettledTable({ settled }: { settled: Record<Settler, number> }): ReactNode {
  const all = Object.values(settled).reduce((sum, count) => sum + count, 0);
  const title = "Where commands were settled";
  return (
    <Section title={title}>
      {all > 0 ? (
        <Figures
          label={title}
          headings={["Last check", "Commands", "Share"]}
          rows={Object.entries(settled).map(([settler, count]) => [
            SETTLERS[settler as Settler],
            formatNumber(count),
            `${Math.round((100 * count) / all)}%`,
          ])}
        />
      ) : (
        <Card className="p-3 text-muted">No command was checked in this month.</Card>
      )}
    </Section>
  );
}

export function LatencyTable({ latencies }: { latencies: Latency[] }): ReactNode {
  const title = "Latency per tier";
  return (
    <Section title={title}>
      {latencies.length > 0 ? (
        <Figures
          label={title}
          headings={["Tier", "Answers in runs", "Median", "95% within"]}
          rows={latencies.map(({ tier, calls, medianMs, p95Ms }) => [
            TIER_NAMES[tier],
            formatNumber(calls),
            formatDuration(medianMs),
            formatDuration(p95Ms),
          ])}
        />
      ) : (
        <Card className="p-3 text-muted">No model answered for a run in this month.</Card>
      )}
    </Section>
  );
}

export function TopTierCard({ topTier }: { topTier: TopTier | null }): ReactNode {
  const title = "If everything went to the top tier";
  return (
    <Section title={title}>
      <Card role="group" aria-label={title} className="space-y-1 p-3 wrap-anywhere text-muted">
        {topTier ? (
          <Comparison {...topTier} />
        ) : (
          <p>
            There is no price to compare with until you{" "}
            <TextLink href="/settings/models">choose a model for Review</TextLink>.
          </p>
        )}
      </Card>
    </Section>
  );
}

function Comparison(topTier: TopTier): ReactNode {
  const { provider, model, price, cost, counted, tokensIn, tokensOut } = topTier;
  if (cost === null) {
    return (
      <p>
        Review uses {model}, which has no price.{" "}
        <TextLink href="/settings/budget">Enter one</TextLink> to compare.
      </p>
    );
  }
  if (counted.calls === 0) return <p>No live call in this month has a count of tokens to price.</p>;
  return (
    <>
      <p className="tabular-nums">
        <span className="text-lg font-semibold text-ink">{formatDollars(cost)}</span>{" "}
        {provider === "ollama" ? "estimated" : "billed"}, in place of{" "}
        {formatDollars(counted.billed)} billed + {formatDollars(counted.estimated)} estimated
      </p>
      <p className="text-xs/5">
        For the {plural(counted.calls, "live call")} with a count of tokens (
        {formatNumber(tokensIn)} in, {formatNumber(tokensOut)} out), at the price of {model}:{" "}
        {describePrice(price)}.
      </p>
    </>
  );
}
