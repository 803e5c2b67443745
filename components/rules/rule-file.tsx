import type { ReactNode } from "react";
import { Card } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { SourceFile } from "@/lib/engine/rules";
import type { Inspection } from "@/lib/policy/rulebook";
import { annotate } from "./annotations";
import { RuleLines } from "./rule-lines";

const LINES_SHOWN = 5000;

/** The file as written, with each rule marked as enforced or advice, and lint's findings in place. */
export function RuleFile(props: { document: SourceFile; inspection: Inspection }): ReactNode {
  const annotations = annotate(props.document.file, LINES_SHOWN, props.inspection);
  const lines = props.document.text.trimEnd().split("\n");
  const shown = lines
    .slice(0, LINES_SHOWN)
    .map((text, index) => ({ text, ...annotations.get(index + 1) }));
  return (
    <Card className="py-2 font-mono text-xs/5">
      <RuleLines lines={shown} />
      {lines.length > LINES_SHOWN && (
        <p className="mt-2 border-t px-3 pt-2 font-sans text-muted">
          Another {formatNumber(lines.length - LINES_SHOWN)} lines apply too, but are not shown.
        </p>
      )}
    </Card>
  );
}
