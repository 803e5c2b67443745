import type { ReactNode } from "react";
import { AffectedTable } from "@/components/runs/affected-table";
import { Disclosure, Notice, Revealed } from "@/components/ui";
import { formatDuration, formatNumber, plural } from "@/lib/base";
import type { ProcessesPreview } from "@/lib/policy/previews";
import { Gaps } from "./gaps";

interface HitProcessesProps {
  preview: ProcessesPreview;
  isWaiting: boolean;
}

export function HitProcesses({ preview, isWaiting }: HitProcessesProps): ReactNode {
  const { processes, identities, gaps } = preview;
  const count = identities.length;
  const label = `${plural(count, "process", "processes")} that it signals`;
  const own = processes.find(({ isBelay }) => isBelay);
  return (
    <>
      {isWaiting && (
        <Gaps
          gaps={gaps}
          title={
            count > 0
              ? "It may hit other processes than these"
              : "Belay cannot tell which processes it would hit"
          }
        />
      )}
      {isWaiting && own && (
        <Notice tone="caution" title={`Process ${own.pid} is Belay itself`}>
          If it ends, nothing can be approved or run until someone starts it again.
        </Notice>
      )}
      {isWaiting && count === 0 && gaps.length === 0 && (
        <Notice tone="neutral" title="No process matches now">
          If that changes before it runs, it needs a new approval.
        </Notice>
      )}
      {count > 0 && (
        <Disclosure label={label} open={isWaiting}>
          <AffectedTable
            label={label}
            headings={
              <tr>
                <th>Pid</th>
                <th>Process</th>
              </tr>
            }
            rest={count > processes.length && `And ${formatNumber(count - processes.length)} more.`}
          >
            {processes.map(({ pid, commandLine, unit, user, ageMs }) => (
              <tr key={pid} className="align-top">
                <td className="font-mono">{pid}</td>
                <td className="w-full wrap-anywhere">
                  <Revealed as="p" className="font-mono" text={commandLine} />
                  <Revealed
                    as="p"
                    className="text-muted"
                    text={`User ${user}, running for ${formatDuration(ageMs)}${unit ? `, part of ${unit}` : ""}`}
                  />
                </td>
              </tr>
            ))}
          </AffectedTable>
        </Disclosure>
      )}
    </>
  );
}
