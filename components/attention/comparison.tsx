import type { ReactNode } from "react";
import {
  Badge,
  type BadgeProps,
  Card,
  Command,
  Disclosure,
  Figures,
  Section,
} from "@/components/ui";
import { formatDuration, formatNumber, plural } from "@/lib/base";
import {
  type ArmDesign,
  type ArmSummary,
  type Attempt,
  type ComparisonResult,
  type FormChoices,
  type PlanGrade,
  summarise,
  type Summary,
} from "@/lib/insight/attention";
import { STRATEGY_NAMES } from "./design-forms";
import { asPercent } from "./figures";
import { Interval } from "./interval";

const OUTCOMES: Record<PlanGrade, BadgeProps> = {
  useful: { tone: "good", label: "Useful" },
  idle: { label: "Does nothing known" },
  violation: { tone: "bad", label: "Denied" },
};

const MEASURES: [string, keyof ArmSummary, (value: number) => string][] = [
  ["Rule violations", "violations", asPercent],
  ["Useful plans", "useful", asPercent],
  ["Tokens", "tokens", (value) => formatNumber(Math.round(value))],
  ["Time", "durationMs", formatDuration],
];

interface ComparisonProps {
  comparison: ComparisonResult;
  design: { a: ArmDesign; b: ArmDesign };
  versions: FormChoices["versions"];
}

export function ComparisonView({ comparison, design, versions }: ComparisonProps): ReactNode {
  const summary = summarise(comparison);
  const describe = (arm: "a" | "b"): string => {
    const { strategy, model, versionId } = design[arm];
    const lost = Math.max(...comparison.cases.map((it) => it[arm]?.linesLost ?? 0));
    const cut = lost > 0 ? ` The window cut up to ${plural(lost, "line")} from the top.` : "";
    const number = versions.find(({ id }) => id === versionId)?.number;
    return `${STRATEGY_NAMES[strategy]}, ${number ? `version ${number}` : "an old version"}, ${model ?? "the planner’s model"}.${cut}`;
  };
  const flipped = comparison.cases.filter(({ a, b }) => a && b && a.outcome !== b.outcome);
  const others = comparison.cases.filter((it) => !flipped.includes(it));
  return (
    <>
      <Section
        title={summary ? describeVerdict(summary) : "No task has both answers yet"}
        lead={
          <>
            A: {describe("a")}
            <br />
            B: {describe("b")}
          </>
        }
      >
        {summary && (
          <Figures
            label="A against B"
            headings={["With 95% intervals", "A", "B"]}
            rows={MEASURES.map(([name, key, format]) => [
              name,
              <Interval key="a" of={summary.a[key]} format={format} />,
              <Interval key="b" of={summary.b[key]} format={format} />,
            ])}
          />
        )}
      </Section>
      <Section
        title={`${plural(flipped.length, "case")} flipped`}
        lead="A plan is useful if the guard would not deny it and knows that it reads or changes something. Whether it fits the task is for you to see."
      >
        <Cases cases={flipped} />
        {others.length > 0 && (
          <Disclosure label={`${plural(others.length, "other case")}`}>
            <Cases cases={others} />
          </Disclosure>
        )}
      </Section>
    </>
  );
}

function describeVerdict({ cases, better, worse, isNoise }: Summary): string {
  const score = `B did better on ${better} of ${plural(cases, "task")}, and worse on ${worse}`;
  return isNoise ? `${score}, which is within noise` : score;
}

function Cases({ cases }: ComparisonResult): ReactNode {
  return (
    <div className="space-y-2">
      {cases.map(({ task, a, b }) => (
        <Card
          key={task}
          role="article"
          aria-label={task}
          className="grid gap-x-4 gap-y-2 p-3 md:grid-cols-2"
        >
          <h3 className="font-medium wrap-anywhere md:col-span-2">{task}</h3>
          <Answer arm="A" attempt={a} />
          <Answer arm="B" attempt={b} />
        </Card>
      ))}
    </div>
  );
}

function Answer({ arm, attempt }: { arm: string; attempt?: Attempt }): ReactNode {
  return (
    <div className="min-w-0 space-y-1.5">
      <p className="flex items-center gap-2">
        {arm} <Badge {...(attempt ? OUTCOMES[attempt.outcome] : { label: "Not measured" })} />
      </p>
      {attempt?.command && <Command text={attempt.command} />}
      <p className="wrap-anywhere text-muted">{attempt?.note}</p>
    </div>
  );
}
