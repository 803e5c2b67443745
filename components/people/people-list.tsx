import { Ban, Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { changeUserAction, revokeInviteAction } from "@/app/actions/people";
import { ActionButton, ActionForm, Badge, CardList, RelativeTime, Submit } from "@/components/ui";
import type { People } from "@/lib/team/auth";
import { RoleSelect } from "./role-select";

const ROW = "flex flex-wrap items-center gap-2 px-4 py-2.5";

export function PeopleList({
  users,
  invited,
  awaited,
  hasSso,
}: People & { hasSso: boolean }): ReactNode {
  return (
    <CardList label="People">
      {users.map(({ id: userId, name, email, role, disabledAt, ssoUntil }) => (
        <li key={userId} className={ROW}>
          <Who
            name={name}
            detail={email}
            badge={disabledAt && <Badge icon={Ban} label="Disabled" />}
          />
          {hasSso && ssoUntil ? (
            <p className="text-muted">{role}, by single sign-on</p>
          ) : (
            <ActionForm
              action={changeUserAction}
              values={{ userId }}
              errorsAsToast
              className="flex gap-2"
            >
              <RoleSelect key={role} aria-label={`Role of ${name}`} defaultValue={role} />
              <Submit>Set role</Submit>
            </ActionForm>
          )}
          <ActionButton
            action={changeUserAction}
            values={{ userId, disabled: String(!disabledAt) }}
            className="w-20"
            label={disabledAt ? "Enable" : "Disable"}
          />
        </li>
      ))}
      {invited.map(({ email, role, expiresAt }) => (
        <li key={email} className={ROW}>
          <Who
            name={email}
            badge={<Badge icon={Hourglass} label="Invited" />}
            detail={
              <>
                As {role}. The link expires <RelativeTime at={expiresAt} />.
              </>
            }
          />
          <ActionButton
            action={revokeInviteAction}
            values={{ email: email ?? "" }}
            className="w-20"
            label="Revoke"
          />
        </li>
      ))}
      {awaited.map((email) => (
        <li key={email} className={ROW}>
          <Who
            name={email}
            badge={<Badge icon={Hourglass} label="Not joined" />}
            detail="The configuration names them as an approver. That counts once they have joined as one."
          />
        </li>
      ))}
    </CardList>
  );
}

function Who({ name, detail, badge }: Record<"name" | "detail" | "badge", ReactNode>): ReactNode {
  return (
    <div className="min-w-0 grow basis-56 wrap-anywhere">
      <p className="flex items-center gap-2 font-medium">
        {name} {badge}
      </p>
      <p className="text-xs text-muted">{detail}</p>
    </div>
  );
}
