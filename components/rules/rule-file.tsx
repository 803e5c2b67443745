import clsx from "clsx";
import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Revealed } from "@/components/ui/code";
import { Card } from "@/components/ui/layout";
import type { Inspection } from "@/lib/rulebook/editing/inspect";
import type { SourceFile } from "@/lib/rules/types";
import { formatNumber } from "@/lib/text/format";
import { annotate, type Annotation } from "./annotations";
import { ADVICE, ENFORCED } from "./looks";
import { Remark } from "./remark";

const LINES_SHOWN = 5000;

/** The file as written, with each rule marked as enforced or advice, and lint's findings in place. */
export function RuleFile(props: { document: SourceFile; inspection: Inspection }): ReactNode {
  const annotations = annotate(props.document.file, props.inspection);
  const lines = props.document.text.trimEnd().split("\n");
  return (
    <Card className="py-2 font-mono text-xs/5">
      {lines.slice(0, LINES_SHOWN).map((text, index) => (
        <Line key={index} line={index + 1} text={text} {...annotations.get(index + 1)} />
      ))}
      {lines.length > LINES_SHOWN && (
        <p className="mt-2 border-t px-3 pt-2 font-sans text-muted">
          Another {formatNumber(lines.length - LINES_SHOWN)} lines apply too, but are not shown.
        </p>
      )}
    </Card>
  );
}

function Line(props: { line: number; text: string } & Partial<Annotation>): ReactNode {
  const { line, text, standing, isTinted, tag, readAs = [], remarks = [] } = props;
  return (
    <div
      id={`L${line}`}
      className={clsx(
        "flex scroll-mt-40 items-start gap-3 pr-3 target:bg-caution-tint",
        isTinted && "bg-accent-tint",
      )}
    >
      <span className="w-10 shrink-0 text-right text-muted select-none">{line}</span>
      <div className="min-w-0 grow">
        <div className="flex flex-wrap items-start justify-end gap-x-3">
          <span
            className={clsx(
              "min-w-0 grow basis-48 wrap-anywhere whitespace-pre-wrap",
              tag && text.startsWith("#") && "font-bold",
            )}
          >
            <Revealed text={text} />
          </span>
          <span className="font-sans text-muted select-none">
            {standing ? <Badge {...(standing === "enforced" ? ENFORCED : ADVICE)} /> : tag}
          </span>
        </div>
        {readAs.map((reading, index) => (
          <p key={index} className="flex gap-1.5 font-sans wrap-anywhere text-accent">
            <CornerDownRight className="mt-0.75 size-3.5" />
            <span>
              <Revealed text={reading} />
            </span>
          </p>
        ))}
        {remarks.map((remark, index) => (
          <div key={index} className="my-1 rounded border bg-sunken px-2 py-0.5">
            <Remark {...remark} />
          </div>
        ))}
      </div>
    </div>
  );
}
