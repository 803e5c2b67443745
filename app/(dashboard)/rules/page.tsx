import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { RuleFile } from "@/components/rules/rule-file";
import { PageHeader, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { TabLinks } from "@/components/ui/tab-links";
import { listHosts } from "@/lib/inventory/hosts";
import { viewRules } from "@/lib/inventory/view-rules";
import { plural } from "@/lib/text/format";

export const metadata: Metadata = { title: "Rules" };

type Props = { searchParams: Promise<{ host?: string }> };

export default async function RulesPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx } = await requireCaller();
  const hosts = await listHosts(ctx.db);
  const chosen = (await searchParams).host;
  const host = hosts.find(({ id }) => !chosen || String(id) === chosen) ?? notFound();
  const found = await viewRules(ctx, host);
  const tabs = hosts.map(({ id, name }) => ({ href: `/rules?host=${id}`, label: name }));

  return (
    <>
      <div className="space-y-2">
        <PageHeader
          title="Rules"
          lead="Each host's rule file as it is now. Edit it on disk: Belay reads it afresh for every step."
        />
        <TabLinks label="Hosts" tabs={tabs} current={`/rules?host=${host.id}`} />
      </div>
      {found.problem ? (
        <Notice tone="bad" title="Nothing runs on this host until its rule file can be read">
          {found.problem}
        </Notice>
      ) : (
        <Section
          title={<code className="wrap-anywhere">{host.rulesFile}</code>}
          lead={`The guard enforces ${plural(found.rules.constraints.length, "constraint")} from its belay blocks. The rest is advice to the model.`}
        >
          <RuleFile rules={found.rules} />
        </Section>
      )}
    </>
  );
}
