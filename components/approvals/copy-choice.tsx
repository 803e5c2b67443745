import type { ReactNode } from "react";
import { Select } from "@/components/ui";
import type { UndoOffer } from "@/lib/policy/assessment";
import { copyLabel } from "./copy-label";

interface CopyChoiceProps {
  undo: UndoOffer;
  /** An approver has asked for a copy, which nobody else can take back. */
  isSettled: boolean;
  /** A copy was chosen, perhaps before the request was asked again. */
  wasWanted: boolean;
  keepCopy: boolean;
  onChange(keepCopy: boolean): void;
}

export function CopyChoice(props: CopyChoiceProps): ReactNode {
  const { undo, isSettled, wasWanted, keepCopy, onChange } = props;
  if (isSettled)
    return <p className="text-muted">{copyLabel(undo)}: an approver has asked for it.</p>;
  return (
    <div className="grid grid-cols-1 gap-1">
      <Select
        aria-label="Undo"
        value={String(keepCopy)}
        onChange={(event) => onChange(event.target.value === "true")}
      >
        <option value="false">Free the space now, with no undo</option>
        <option value="true" disabled={!undo.fits}>
          {copyLabel(undo)}
        </option>
      </Select>
      {wasWanted && !undo.fits && (
        <p className="text-caution">
          The copy that was asked for can no longer be made. {copyLabel(undo)}.
        </p>
      )}
    </div>
  );
}
