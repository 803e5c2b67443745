import type { ReactNode } from "react";
import { PageHeader, TabLinks } from "@/components/ui";

const TABS = [
  { href: "/settings", label: "Limits" },
  { href: "/settings/models", label: "Models" },
  { href: "/settings/budget", label: "Budget" },
  { href: "/settings/hosts", label: "Hosts" },
  { href: "/settings/people", label: "People" },
  { href: "/settings/notifications", label: "Notifications" },
  { href: "/settings/alerts", label: "Alerts" },
  { href: "/settings/agents", label: "Agents" },
  { href: "/settings/keys", label: "API keys" },
  { href: "/audit", label: "Audit log" },
];

type SettingsHeaderProps = { current: string; isAdmin: boolean };

export function SettingsHeader({ current, isAdmin }: SettingsHeaderProps): ReactNode {
  return (
    <div className="space-y-2">
      <PageHeader title="Settings" lead={!isAdmin && "Only an admin can change these."} />
      <TabLinks label="Settings" tabs={TABS} current={current} />
    </div>
  );
}
