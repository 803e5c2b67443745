import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { removeGroupAction } from "@/app/actions/approvals";
import { Badge, Button, CardList, Confirm, Dialog } from "@/components/ui";
import { formatList } from "@/lib/base";
import type { Group } from "@/lib/operations/approvals";
import { EditGroupForm, type GroupChoices } from "./group-form";

export function GroupList({ groups, ...choices }: GroupChoices & { groups: Group[] }): ReactNode {
  return (
    <CardList label="Groups">
      {groups.map((group) => {
        const { id, name, quorum, channel, ssoGroup } = group;
        const members = group.members.filter(({ isActive }) => isActive).map((it) => it.name);
        return (
          <li key={id} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
            <div className="min-w-0 grow basis-56 wrap-anywhere">
              <p className="flex flex-wrap items-center gap-2 font-medium">
                <code>{name}</code>
                {members.length < quorum && (
                  <Badge tone="caution" icon={TriangleAlert} label="Too few members" />
                )}
              </p>
              <p className="text-xs text-muted">
                Needs {quorum} of {formatList(members) || "nobody"}
                {ssoGroup && `, from ${ssoGroup} at the provider`}. Requests go to{" "}
                {channel?.name ?? "every channel"}.
              </p>
            </div>
            <div className="flex gap-2">
              <Dialog
                trigger={<Button>Edit…</Button>}
                title={`The group ${name}`}
                description="A change also holds for the requests that are waiting."
              >
                <EditGroupForm group={group} {...choices} />
              </Dialog>
              <Confirm
                verb="Remove"
                noun="group"
                name={name}
                action={removeGroupAction}
                values={{ groupId: id }}
              >
                While a rule still names it, nobody can approve what that rule asks about.
              </Confirm>
            </div>
          </li>
        );
      })}
    </CardList>
  );
}
