import type { ReactNode } from "react";
import { Card, Section } from "@/components/ui";
import { ROLES, type SsoSettings } from "@/lib/team/auth";

export function SsoSection({ settings: { issuer, groups } }: { settings: SsoSettings }): ReactNode {
  return (
    <Section
      title="Single sign-on"
      lead={`Each sign-in through ${issuer} sets a person's role from these groups. They are named in the server's environment.`}
    >
      <Card className="p-4">
        <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-1">
          {ROLES.toReversed().map((role) => (
            <div key={role} className="contents">
              <dt className="font-medium capitalize">{role}</dt>
              <dd className="wrap-anywhere text-muted">{groups[role].join(", ") || "No group"}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </Section>
  );
}
