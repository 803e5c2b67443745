import clsx from "clsx";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { revokeKeyAction } from "@/app/actions/keys";
import { CardList, Confirm, EmptyCard, RelativeTime } from "@/components/ui";
import { formatList } from "@/lib/base";
import type { KeyView } from "@/lib/team/auth";

export function KeyList({ keys }: { keys: KeyView[] }): ReactNode {
  if (keys.length === 0) {
    return (
      <EmptyCard icon={KeyRound} title="No keys yet">
        Create one below, or with <code>belay token create --role agent</code>.
      </EmptyCard>
    );
  }
  return (
    <CardList label="Keys">
      {keys.map(
        ({ id: keyId, name, role, owner, ending, createdAt, lastUsedAt, expiresAt, hosts }) => (
          <li key={keyId} className="flex items-center gap-3 px-4 py-2.5">
            <div className="min-w-0 grow wrap-anywhere">
              <p className="font-medium">{name}</p>
              <p className="text-xs text-muted">
                {role} · {owner && `${owner.name}’s · `}ends in <code>{ending}</code> · made{" "}
                <RelativeTime at={createdAt} /> · {lastUsedAt ? "used " : "never used"}
                {lastUsedAt && <RelativeTime at={lastUsedAt} />}
                {expiresAt && (
                  <span className={clsx(expiresAt < new Date() && "font-medium text-bad")}>
                    {" "}
                    · {expiresAt < new Date() ? "expired" : "expires"}{" "}
                    <RelativeTime at={expiresAt} />
                  </span>
                )}
                {hosts && ` · only for ${formatList(hosts)}`}
              </p>
            </div>
            <Confirm
              verb="Revoke"
              noun="key"
              name={name}
              action={revokeKeyAction}
              values={{ keyId }}
            >
              Whatever uses this key is refused from now on.
            </Confirm>
          </li>
        ),
      )}
    </CardList>
  );
}
