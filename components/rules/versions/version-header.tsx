import type { ReactNode } from "react";
import { acceptVersionAction, rejectVersionAction } from "@/app/actions/rules";
import { ActionButton, Badge, PageHeader, TextLink } from "@/components/ui";
import type { VersionView } from "@/lib/policy/rulebook";
import { ruleHref } from "../links";
import { VERSION_LOOKS } from "../looks";
import { Origin } from "./version-list";

interface VersionHeaderProps {
  version: VersionView;
  isAdmin: boolean;
}

export function VersionHeader(props: VersionHeaderProps): ReactNode {
  const { number, host, status, decidedBy } = props.version;
  return (
    <PageHeader
      title={`Version ${number} of the rules of ${host.name}`}
      lead={
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <span role="status" aria-label="Version status">
            <Badge {...VERSION_LOOKS[status]} />
          </span>
          <span>
            <Origin version={props.version} />
            {decidedBy &&
              `, and ${status === "rejected" ? "rejected" : "accepted"} by ${decidedBy.name}`}
          </span>
          <TextLink href={ruleHref(host.id, {}, "/rules/history")}>All versions</TextLink>
        </div>
      }
      actions={props.isAdmin && status === "pending" && <Decision {...props} />}
    />
  );
}

function Decision({ version: { id, held } }: VersionHeaderProps): ReactNode {
  const values = { versionId: id };
  return (
    <div className="flex gap-2">
      <ActionButton action={rejectVersionAction} values={values} label="Reject" />
      {!held && (
        <ActionButton
          action={acceptVersionAction}
          values={values}
          variant="primary"
          label="Accept"
        />
      )}
    </div>
  );
}
