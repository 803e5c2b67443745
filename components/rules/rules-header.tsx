import type { ReactNode } from "react";
import { HostPicker } from "@/components/hosts/host-picker";
import { type Named, PageHeader, TabLinks } from "@/components/ui";
import { ruleHref } from "./links";

const PAGES = [
  { page: "/rules", label: "In force" },
  { page: "/rules/edit", label: "Edit" },
  { page: "/rules/history", label: "History" },
] as const;

interface RulesHeaderProps {
  current: (typeof PAGES)[number]["page"];
  host: Named;
  hosts: Named[];
  isAdmin: boolean;
}

export function RulesHeader({ current, host, hosts, isAdmin }: RulesHeaderProps): ReactNode {
  const here = ruleHref(host.id, {}, current);
  const tabs = PAGES.filter(({ page }) => isAdmin || page !== "/rules/edit").map(
    ({ page, label }) => ({ href: ruleHref(host.id, {}, page), label }),
  );
  return (
    <div className="space-y-2">
      <PageHeader title="Rules" actions={<HostPicker page={current} host={host} hosts={hosts} />} />
      <TabLinks label="Rules" tabs={tabs} current={here} />
    </div>
  );
}
