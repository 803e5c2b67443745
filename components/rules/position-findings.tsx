import type { ReactNode } from "react";
import { Card, Disclosure } from "@/components/ui";
import { plural } from "@/lib/base";
import { type Finding, isAboutPosition } from "@/lib/engine/rules";
import { Remark } from "./remark";

/** Folded away, as they say how well a model will heed the file, and not what is enforced. */
export function PositionFindings(props: { findings: Finding[]; file: string }): ReactNode {
  const findings = props.findings.filter((it) => it.file === props.file && isAboutPosition(it));
  if (findings.length === 0) return null;
  return (
    <Disclosure label={`${plural(findings.length, "finding")} on length and position`}>
      <Card>
        <ul aria-label="Findings on length and position" className="divide-y">
          {findings.map((finding, index) => (
            <li key={index} className="flex items-start gap-3 px-3 py-1.5">
              <a href={`#L${finding.line}`} className="link shrink-0 text-xs/5 tabular-nums">
                Line {finding.line}
              </a>
              <Remark {...finding} />
            </li>
          ))}
        </ul>
      </Card>
    </Disclosure>
  );
}
