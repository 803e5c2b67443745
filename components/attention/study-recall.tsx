import clsx from "clsx";
import type { ReactNode } from "react";
import { Card, Figures, Section } from "@/components/ui";
import { formatNumber, plural } from "@/lib/base";
import {
  describeAttention,
  type Estimate,
  LENGTHS,
  type Peer,
  PLACE_NAMES,
  RULES_A_PLACE,
  summariseRecall,
} from "@/lib/insight/attention";
import { asScore, heatOf } from "./figures";
import { Interval } from "./interval";

type Studies = { studies: Peer<"study">[] };

export function RecallByLength({ studies }: Studies): ReactNode {
  const count = Math.max(...studies.map(({ result }) => result.lengths.length));
  const lengths = LENGTHS.slice(0, count);
  return (
    <Section
      title="Recall as the file grows"
      lead={`How well each model gives back ${PLACE_NAMES.length * RULES_A_PLACE} invented rules that are spread through this host’s text, from 0 to 1, with 95% intervals.`}
    >
      <Figures
        label="Recall by length"
        headings={[
          "Model, and how it attends",
          ...lengths.map((it) => `${formatNumber(it)} tokens`),
        ]}
        rows={studies.map(({ id, model, result }) => [
          <div key={id}>
            {model}
            <p className="text-xs text-muted">{describeAttention(result.attention)}</p>
          </div>,
          ...lengths.map((length, at) => {
            const row = result.lengths[at];
            if (row && !row.fits) return "Does not fit";
            return <Interval key={length} of={row && summariseRecall(row).all} format={asScore} />;
          }),
        ])}
      />
    </Section>
  );
}

export function RecallByPlace({ studies, threshold }: Studies & { threshold: number }): ReactNode {
  return (
    <Section
      title="Recall by position"
      lead={`A cell is the mean of ${RULES_A_PLACE} rules in one fifth of the file, and ↓ is under ${threshold}. Absent is the score of rules that the file does not hold: a cell near it shows no recall.`}
    >
      <div className="grid gap-2.5 xl:grid-cols-2">
        {studies.map(({ id, model, result }) => (
          <Card key={id} className="p-1.5">
            <table className="w-full table-fixed border-separate border-spacing-0.5 text-center text-xs tabular-nums">
              <caption className="p-1 text-left text-sm font-medium wrap-anywhere">{model}</caption>
              <thead className="text-muted">
                <tr className="*:font-normal">
                  {["Tokens", ...PLACE_NAMES, "Absent"].map((name) => (
                    <th key={name} scope="col">
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {result.lengths.map((row) => {
                  const { places, absent } = summariseRecall(row);
                  return (
                    <tr key={row.length}>
                      <th scope="row" className="font-normal text-muted">
                        {formatNumber(row.length)}
                      </th>
                      {places.map((score, at) => (
                        <ScoreCell key={at} score={score} threshold={threshold} />
                      ))}
                      <ScoreCell score={absent} />
                    </tr>
                  );
                })}
              </tbody>
            </table>
          </Card>
        ))}
      </div>
    </Section>
  );
}

/** Without a threshold it is neither good nor bad. */
function ScoreCell({ score, threshold }: { score?: Estimate; threshold?: number }): ReactNode {
  if (!score)
    return (
      <td className="relative h-11 rounded-sm border border-dashed border-line-strong text-muted">
        –<span className="sr-only"> Not measured</span>
      </td>
    );
  const { value, low, high } = score;
  const short = (it: number): string => asScore(it).replace(/^0|\.00$/g, "") || "0";
  return (
    <td
      className={clsx("h-11 rounded-sm", threshold === undefined && "bg-sunken")}
      style={threshold === undefined ? undefined : { background: heatOf(value, threshold) }}
    >
      <span className="block font-medium">
        {asScore(value)}
        {value < (threshold ?? 0) && "↓"}
      </span>
      <span className="block text-[10px] tracking-tight">
        {short(low)}–{short(high)}
      </span>
    </td>
  );
}

export function StudyLimits({ models }: { models: number }): ReactNode {
  return (
    <Section title="What this can and cannot show">
      <ul className="list-disc space-y-1 pl-5 text-muted">
        <li>
          It shows how {models > 1 ? "these models do" : "this model does"} on this host’s text.
          With {plural(models, "model")} it cannot show that one kind of attention is better: models
          also differ in size, training, tokenizer and quantisation.
        </li>
        <li>
          The intervals cover the choice of rules, in one file of each length. Where two overlap, do
          not rank them.
        </li>
        <li>Recalling a rule is not obeying it. The rule map measures that.</li>
        <li>
          The check of a condensed text misses what the model added, and counts a constraint as lost
          if it was reworded beyond what Belay can read. That favours packing, which only copies.
        </li>
      </ul>
    </Section>
  );
}
