import { CircleSlash, Timer } from "lucide-react";
import type { ReactNode } from "react";
import { revokeGrantAction } from "@/app/actions/approvals";
import { ActionButton, Badge, CardList, RelativeTime, TextLink } from "@/components/ui";
import { formatList, plural } from "@/lib/base";
import type { GrantView } from "@/lib/insight/views";
import { Deeds } from "./deeds";

export function GrantList({ grants, mayAct }: { grants: GrantView[]; mayAct: boolean }): ReactNode {
  return (
    <CardList label="Grants">
      {grants.map((grant) => (
        <li key={grant.id} className="flex flex-wrap items-start gap-x-3 gap-y-2 px-4 py-3">
          <div className="min-w-0 grow basis-72 space-y-1 wrap-anywhere">
            <Deeds deeds={grant.deeds} />
            <Terms grant={grant} />
          </div>
          <div className="flex items-center gap-2">
            {grant.ending ? (
              <Badge icon={CircleSlash} label="Ended" />
            ) : (
              <Badge tone="active" icon={Timer} label="In force" />
            )}
            {mayAct && !grant.ending && (
              <ActionButton
                action={revokeGrantAction}
                values={{ grantId: grant.id }}
                label="Revoke"
              />
            )}
          </div>
        </li>
      ))}
    </CardList>
  );
}

function Terms({ grant }: { grant: GrantView }): ReactNode {
  const { id, span, holder, cwd, givenBy, runId, uses, usedInRunIds, ending, expiresAt } = grant;
  return (
    <>
      <p className="text-muted">
        For {span === "session" && "one session of "}
        {holder}, in <code>{cwd}</code>.{" "}
        {ending ? (
          `Ended, as ${ending}.`
        ) : (
          <>
            Ends <RelativeTime at={expiresAt} />.
          </>
        )}
      </p>
      <p className="text-xs text-muted">
        Grant {id}, given by {formatList(givenBy)} with <RunLink id={runId} />.{" "}
        {uses === 0 ? "Not used" : `Used ${plural(uses, "time")}`}
        {usedInRunIds.map((it, index) => (
          <span key={it}>
            {index === 0 ? ": " : ", "}
            <RunLink id={it} />
          </span>
        ))}
        .
      </p>
    </>
  );
}

function RunLink({ id }: { id: number }): ReactNode {
  return <TextLink href={`/runs/${id}`}>run {id}</TextLink>;
}
