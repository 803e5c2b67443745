import { Fragment, type ReactNode } from "react";
import { AffectedTable } from "@/components/runs/affected-table";
import { Disclosure, Notice, Revealed } from "@/components/ui";
import { formatNumber, plural } from "@/lib/base";
import type { ClusterPreview } from "@/lib/policy/previews";
import { FieldChanges } from "./field-changes";
import { Gaps } from "./gaps";

interface ClusterObjectsProps {
  preview: ClusterPreview;
  isWaiting: boolean;
}

export function ClusterObjects({ preview, isWaiting }: ClusterObjectsProps): ReactNode {
  const { context, count, gaps, notes } = preview;
  const label = `${gaps.length > 0 ? "At least " : ""}${plural(count, "object")} in context ${context}`;
  return (
    <>
      {isWaiting && (
        <Gaps
          gaps={gaps}
          title={
            count > 0
              ? "It may touch more objects than these"
              : "Belay cannot tell which objects it would touch"
          }
        />
      )}
      {isWaiting && gaps.length === 0 && count === 0 && (
        <Notice tone="neutral" title="The cluster names no object that it would change now">
          If that is different just before it runs in context {context}, it is asked again.
        </Notice>
      )}
      {count > 0 && (
        <Disclosure label={label} open={isWaiting}>
          <ObjectTable preview={preview} label={label} />
          {notes.map((note) => (
            <p key={note} className="mt-1.5 wrap-anywhere text-caution">
              <Revealed text={note} />
            </p>
          ))}
        </Disclosure>
      )}
    </>
  );
}

function ObjectTable({ preview, label }: { preview: ClusterPreview; label: string }): ReactNode {
  const { objects, count } = preview;
  return (
    <AffectedTable
      label={label}
      isTall
      headings={
        <tr>
          <th>Object</th>
          <th>Namespace</th>
          <th>Change</th>
        </tr>
      }
      rest={count > objects.length && `And ${formatNumber(count - objects.length)} more.`}
    >
      {objects.map(({ kind, namespace, name, change, goesWith, fields, fieldCount }, index) => (
        <Fragment key={index}>
          <tr className={fields && "border-b-0"}>
            <td className="font-mono wrap-anywhere">
              <span className="text-muted">{kind}</span> <Revealed text={name} />
              {goesWith && (
                <Revealed as="p" className="font-sans text-muted" text={`with ${goesWith}`} />
              )}
            </td>
            <td className="font-mono wrap-anywhere">{namespace ?? "–"}</td>
            <td>{change}</td>
          </tr>
          {fields && (
            <tr>
              <td colSpan={3}>
                <FieldChanges fields={fields} count={fieldCount} />
              </td>
            </tr>
          )}
        </Fragment>
      ))}
    </AffectedTable>
  );
}
