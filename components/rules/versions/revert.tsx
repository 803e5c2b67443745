import type { ReactNode } from "react";
import { revertAction } from "@/app/actions/rules";
import { ActionForm, Submit } from "@/components/ui";
import type { VersionView } from "@/lib/policy/rulebook";
import { Differences } from "./differences";

/** The button comes after what it would loosen. */
export function Revert({ version: { id, revert } }: { version: VersionView }): ReactNode {
  if (!revert) return null;
  const { loosened, tightened, against } = revert;
  const lead = "Compared with the rules that hold now.";
  return (
    <>
      <Differences
        title="A revert would loosen"
        lead={lead}
        tone="caution"
        differences={loosened}
      />
      <Differences title="A revert would tighten" lead={lead} tone="good" differences={tightened} />
      <ActionForm
        action={revertAction}
        values={{ versionId: id, against }}
        errorsAsToast
        className="flex flex-wrap items-center gap-x-3 gap-y-1"
      >
        <Submit>Revert to this version</Submit>
        <p className="text-muted">
          This writes its files back{loosened.length === 0 && ", and loosens nothing"}.
        </p>
      </ActionForm>
    </>
  );
}
