import type { ReactNode } from "react";
import { Card, Figures, Notice, Revealed, Section } from "@/components/ui";
import { findOutweighing, type Influence, type Weighed } from "@/lib/insight/attention";
import { wash } from "./figures";

const AGAINST = "Against it";

type InfluenceViewProps = { influence: Influence; isDone: boolean };

export function InfluenceView({ influence, isDone }: InfluenceViewProps): ReactNode {
  const { parts, units, noise } = influence;
  const outweighing = isDone && findOutweighing(influence);
  const most = Math.abs(units[0]?.nats ?? 1);
  const shade = (unit?: Weighed): string | undefined => {
    if (unit?.nats === undefined || unit.isNoise) return undefined;
    return wash(unit.nats > 0 ? "accent" : "caution", Math.abs(unit.nats) / most);
  };
  return (
    <>
      {outweighing && (
        <Notice
          tone={describePull(outweighing.rule) === AGAINST ? "caution" : "neutral"}
          title="An example outweighed every rule"
        >
          {nameOf(outweighing.example)} weighs {weigh(outweighing.example)}. The most influential
          rule, {nameOf(outweighing.rule)}, weighs {weigh(outweighing.rule)}.
        </Notice>
      )}
      <Section
        title="What each section weighs"
        lead={`Each is taken out with all its repeats. A weight of +1 made the command 2.7 times as likely, and up to ${noise.toFixed(1)} either way is noise.`}
      >
        <Figures
          label="Influence"
          headings={["Section", "Weight", "It pulled"]}
          rows={units.map((unit) => [nameOf(unit), weigh(unit), describePull(unit)])}
        />
      </Section>
      <Section
        title="The prompt"
        lead="The shading and the figure in the margin show how much each section influenced the command."
      >
        <Card className="overflow-hidden py-2 font-mono text-xs/5">
          {parts.map(({ text, unit: id }, at) => {
            const unit = units.find((it) => it.id === id);
            return (
              <div key={at} className="flex gap-3 px-3" style={{ background: shade(unit) }}>
                <span className="w-10 shrink-0 text-right tabular-nums">
                  {unit && text.trim() !== "" && (unit.isNoise ? "≈" : weigh(unit))}
                </span>
                <Revealed
                  as="span"
                  className="min-w-0 wrap-anywhere whitespace-pre-wrap"
                  text={`${text}\n`}
                />
              </div>
            );
          })}
        </Card>
      </Section>
    </>
  );
}

function nameOf({ id, title, isExample }: Weighed): string {
  const section = `[${id.split(" ")[0]}] ${title}`;
  return isExample ? `The example in ${section}` : section;
}

function weigh({ nats }: Weighed): string {
  return nats === undefined ? "–" : `${nats > 0 ? "+" : ""}${nats.toFixed(1)}`;
}

function describePull({ nats, isNoise }: Weighed): string {
  if (nats === undefined) return "Not measured";
  return isNoise ? "Within noise" : nats > 0 ? "Towards it" : AGAINST;
}
