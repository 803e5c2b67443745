import type { ReactNode } from "react";
import { HostPicker } from "@/components/hosts/host-picker";
import { type Named, PageHeader, TabLinks } from "@/components/ui";
import { PAGES } from "./links";

export const CAVEAT = "Ollama shows no attention weights, so Belay measures what the model does.";

const TABS = [
  [PAGES.map, "Rule map"],
  [PAGES.position, "Position"],
  [PAGES.comparison, "A/B"],
  [PAGES.study, "Model study"],
  [PAGES.truncation, "Truncation log"],
  [PAGES.cuts, "Cut prompts"],
] as const;

type AttentionHeaderProps = { page: string; host: Named; hosts: Named[] };

export function AttentionHeader({ page, host, hosts }: AttentionHeaderProps): ReactNode {
  const here = `${page}?host=${host.id}`;
  const tabs = TABS.map(([path, label]) => ({ href: `${path}?host=${host.id}`, label }));
  return (
    <div className="space-y-2">
      <PageHeader
        title="Attention"
        lead={CAVEAT}
        actions={<HostPicker page={page} host={host} hosts={hosts} />}
      />
      <TabLinks label="Attention" tabs={tabs} current={here} />
    </div>
  );
}
