import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Citation } from "@/components/rules/citation";
import { Badge, Disclosure, Notice, RelativeTime, Revealed } from "@/components/ui";
import { formatBytes, formatNumber, plural } from "@/lib/base";
import { HIGH_RISK } from "@/lib/engine/guard";
import type { Retry } from "@/lib/platform/db";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { AffectedTable } from "./affected-table";

const BULLET = /^(?:[-*+>]|\d+[.)])\s+/;

export function RiskBadge({ risk }: { risk: number }): ReactNode {
  if (risk < HIGH_RISK) return <Badge label={`Risk ${risk}`} />;
  return <Badge tone="bad" icon={ShieldAlert} label={`High risk ${risk}`} />;
}

interface ReasonsProps {
  reasons: StoredAssessment["reasons"];
  /** Whose Rules page the citations lead to. */
  hostId: number | undefined;
}

export function Reasons({ reasons, hostId }: ReasonsProps): ReactNode {
  return reasons.map(({ message, file, line, quote, versionId }, index) => (
    <li key={index} className="wrap-anywhere">
      <Revealed text={message} />
      {line !== undefined && (
        <p className="text-xs/5 text-muted">
          <Citation hostId={hostId} at={{ file, line, versionId }} />
          {quote && !message.includes(quote.replace(BULLET, "")) && (
            <code className="ml-2">{quote}</code>
          )}
        </p>
      )}
    </li>
  ));
}

interface DetailProps {
  assessment: StoredAssessment;
  open?: boolean;
}

export function AffectedFiles({ assessment, cwd, open }: DetailProps & { cwd: string }): ReactNode {
  const { affected, affectedCount, exact, youngestMs } = assessment;
  if (affectedCount === 0) return null;
  const label = `${exact ? "" : "At least "}${plural(affectedCount, "file")}`;
  return (
    <Disclosure label={label} open={open}>
      {affectedCount > 1 && !!youngestMs && (
        <p className="mb-1 text-xs text-muted">
          The youngest was modified <RelativeTime at={new Date(youngestMs)} />.
        </p>
      )}
      <AffectedTable
        label={label}
        headings={
          <tr>
            <th>File, largest first</th>
            <th>Change</th>
            <th className="text-right">Size</th>
            <th className="text-right max-sm:hidden">Modified</th>
          </tr>
        }
        rest={
          affectedCount > affected.length &&
          `And ${formatNumber(affectedCount - affected.length)} smaller ones.`
        }
      >
        {affected.map(({ path, change, bytes, modifiedMs }) => (
          <tr key={`${change} ${path}`}>
            <Revealed
              as="td"
              className="w-full font-mono wrap-anywhere"
              text={path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path}
            />
            <td>{change}</td>
            <td className="text-right whitespace-nowrap">{formatBytes(bytes)}</td>
            <td className="text-right text-muted max-sm:hidden">
              <RelativeTime at={new Date(modifiedMs)} />
            </td>
          </tr>
        ))}
      </AffectedTable>
    </Disclosure>
  );
}

export function RiskFactors({ assessment, open }: DetailProps): ReactNode {
  if (assessment.factors.length === 0) return null;
  return (
    <Disclosure label={`Why the risk is ${assessment.risk}`} open={open}>
      <ul className="space-y-0.5 pl-5">
        {assessment.factors.map(({ name, points }) => (
          <li key={name} className="flex gap-3">
            <span className="w-7 shrink-0 text-right text-muted tabular-nums">
              {points > 0 && "+"}
              {points}
            </span>
            {name}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

export function HeldOpen({ paths }: { paths: string[] }): ReactNode {
  if (paths.length === 0) return null;
  return (
    <Notice tone="caution" title={`A process holds ${paths.length} of these files open`}>
      Deleting <Revealed as="code" text={paths[0] ?? ""} /> frees nothing until it is closed. Empty
      it instead, or restart that process afterwards.
    </Notice>
  );
}

export function RetryNotice({ retry }: { retry: Retry }): ReactNode {
  return (
    <Notice tone="caution" title="The planner is trying another way after a refusal">
      <Revealed text={retry.message} /> That command was:
      <Revealed as="code" className="block" text={retry.command} />
    </Notice>
  );
}
