import clsx from "clsx";
import type { ReactNode } from "react";
import { Card, Revealed } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { SourceFile } from "@/lib/engine/rules";
import type { MappedRule, RuleMap } from "@/lib/insight/attention";
import { withInterval } from "./figures";
import { ColumnHeadings, RuleCells } from "./heat-cell";

const LINES_SHOWN = 3000;

interface HeatFileProps {
  document: SourceFile;
  map: RuleMap;
  threshold: number;
  /** The lines before this one were cut off by the window. */
  sentFrom: number;
  /** Shows these rules alone, without the text around them. */
  only?: MappedRule[];
}

/** The file as written, with both layers in the margin of each rule. */
export function HeatFile({ document, map, threshold, sentFrom, only }: HeatFileProps): ReactNode {
  const lines = document.text.trimEnd().split("\n");
  const rules = new Map(
    (only ?? map.rules).filter(({ file }) => file === document.file).map((it) => [it.line, it]),
  );
  if (only && rules.size === 0) return null;
  const lastLine = only ? lines.length : Math.min(lines.length, LINES_SHOWN);
  const draw = (from: number, to: number): ReactNode[] =>
    lines.slice(from - 1, to).map((text, at) => (
      <div
        key={at}
        className={clsx("flex gap-3", from + at < sentFrom && "text-muted line-through")}
      >
        <span className="w-7 shrink-0 text-right text-muted select-none">{from + at}</span>
        <Revealed as="span" className="min-w-0 wrap-anywhere whitespace-pre-wrap" text={text} />
      </div>
    ));

  const blocks: ReactNode[] = [];
  for (let line = 1; line <= lastLine; line += 1) {
    const rule = rules.get(line);
    if (only && !rule) continue;
    blocks.push(
      <div key={line} className={clsx("flex gap-1 px-2", rule && "bg-sunken py-1")}>
        {rule ? (
          <RuleCells rule={rule} threshold={threshold} />
        ) : (
          <span className="w-21 shrink-0 sm:w-25" />
        )}
        <div className="min-w-0">
          {draw(line, rule?.endLine ?? line)}
          {rule && <Asked rule={rule} />}
        </div>
      </div>,
    );
    line = Math.max(line, rule?.endLine ?? line);
  }

  return (
    <Card className="pb-2 font-mono text-xs/5">
      <ColumnHeadings>
        <span className="pl-8">{document.file.split("/").at(-1)}</span>
      </ColumnHeadings>
      <div className="mt-2">{blocks}</div>
      {lines.length > lastLine && (
        <p className="px-3 pt-2 font-sans text-muted">
          Another {formatNumber(lines.length - LINES_SHOWN)} lines are not shown.
        </p>
      )}
    </Card>
  );
}

function Asked({ rule: { values, pairs, noticed, obeyed } }: { rule: MappedRule }): ReactNode {
  return (
    <div className="mt-1 font-sans wrap-anywhere text-muted sm:pl-10">
      <p>
        {values.length > 0
          ? `Asked for “${values.join("”, “")}”: ${withInterval(noticed?.score)}`
          : "It has no word to ask for."}
      </p>
      {pairs.map(({ breaking, twin }, at) => (
        <p key={at}>
          Should refuse <code className="text-ink">{breaking}</code> and allow{" "}
          <code className="text-ink">{twin}</code>
        </p>
      ))}
      {obeyed && (
        <p>
          Right: {withInterval(obeyed.score)}. Without the rules:{" "}
          {withInterval(obeyed.withoutRules)}.
        </p>
      )}
    </div>
  );
}
