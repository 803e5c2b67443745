import type { ReactNode } from "react";
import { Badge, CardList, Revealed, Section, type Tone } from "@/components/ui";
import { describeConstraint, type Difference } from "@/lib/engine/rules";

interface DifferencesProps {
  title: string;
  lead?: ReactNode;
  tone: Tone;
  differences: Difference[];
}

export function Differences({ title, lead, tone, differences }: DifferencesProps): ReactNode {
  if (differences.length === 0) return null;
  return (
    <Section title={title} lead={lead}>
      <CardList label={title}>
        {differences.map(({ change, constraint }, index) => (
          <li key={index} className="flex items-start gap-3 px-3 py-2">
            <Badge tone={tone} label={change === "added" ? "Added" : "Removed"} />
            <Revealed
              as="span"
              className="min-w-0 wrap-anywhere"
              text={describeConstraint(constraint)}
            />
          </li>
        ))}
      </CardList>
    </Section>
  );
}
