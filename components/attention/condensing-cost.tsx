import type { ReactNode } from "react";
import { Disclosure, Figures, Revealed, Section } from "@/components/ui";
import { formatNumber, plural } from "@/lib/base";
import { type Condensing, type Kept, type Peer, summariseKept } from "@/lib/insight/attention";
import { asPercent } from "./figures";

export function CondensingCost({ studies }: { studies: Peer<"study">[] }): ReactNode {
  return (
    <Section
      title="What condensing costs"
      lead="The model extracts the file’s key rules, and packing gets as many tokens as it used. Code counts what each kept, with 95% intervals. Neither text is used in a task."
    >
      {studies.map(({ id, model, result: { condensing } }) => (
        <div key={id} className="space-y-1.5">
          <h3 className="font-medium wrap-anywhere">{model}</h3>
          {condensing ? (
            <Comparison model={model} {...condensing} />
          ) : (
            <p className="text-muted">Not measured yet. It comes last.</p>
          )}
        </div>
      ))}
    </Section>
  );
}

function Comparison({ model, ...condensing }: Condensing & { model: string }): ReactNode {
  const { sourceTokens, isWhole, parts, unfinished, extract, packed, facts } = condensing;
  const notes = [
    `From ${isWhole ? "" : "the first "}${plural(sourceTokens, "token")}.`,
    unfinished > 0 && `The model did not finish ${unfinished} of ${plural(parts, "answer")}.`,
    !packed && "Packing refuses this size, as the critical rules do not fit.",
  ];
  return (
    <>
      <p className="text-muted">{notes.filter(Boolean).join(" ")}</p>
      <Figures
        label={`Kept by ${model}`}
        headings={["Kept", "Extracted", "Packed"]}
        rows={summariseKept(condensing).map((row) => [
          row.name,
          <Count key="extract" kept={row.extract} total={row.total} />,
          <Count key="packed" kept={row.packed} total={row.total} />,
        ])}
        total={["Tokens", formatNumber(extract.tokens), packed ? formatNumber(packed.tokens) : "–"]}
      />
      <Text name="extract" text={extract.text} lost={facts.filter((it) => !it.inExtract)} />
      {packed && (
        <Text name="packed text" text={packed.text} lost={facts.filter((it) => !it.inPacked)} />
      )}
    </>
  );
}

function Count({ kept, total }: { kept?: Kept; total: number }): ReactNode {
  if (!kept) return "–";
  return (
    <>
      {kept.count} of {total}
      <span className="block text-xs text-muted">
        {asPercent(kept.share.low)} to {asPercent(kept.share.high)}
      </span>
    </>
  );
}

function Text(props: { name: string; text: string; lost: Condensing["facts"] }): ReactNode {
  const { name, text, lost } = props;
  return (
    <Disclosure
      label={`The ${name}, which lost ${lost.length > 0 ? plural(lost.length, "item") : "nothing"}`}
    >
      <ul className="mb-2 list-disc pl-5 wrap-anywhere">
        {lost.map((fact, at) => (
          <li key={at}>
            Lost {fact.kind}: <Revealed as="span" text={fact.text} />
          </li>
        ))}
      </ul>
      <Revealed
        as="p"
        className="rounded-md bg-sunken p-2 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap"
        text={text || "(empty)"}
      />
    </Disclosure>
  );
}
