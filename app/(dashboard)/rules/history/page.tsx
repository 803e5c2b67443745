import { History } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RulesHeader } from "@/components/rules/rules-header";
import { VersionList } from "@/components/rules/versions/version-list";
import { ButtonLink, EmptyCard } from "@/components/ui";
import { listVersions } from "@/lib/policy/rulebook";
import { readRulesChoice, type RulesPageProps } from "../choice";

export const metadata: Metadata = { title: "Rule history" };

export default async function RuleHistoryPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, isAdmin, host, hosts, page: asked } = await readRulesChoice(props);
  const { versions, page, pages } = await listVersions(ctx, host, asked);
  return (
    <>
      <RulesHeader current="/rules/history" host={host} hosts={hosts} isAdmin={isAdmin} />
      {versions.length > 0 ? (
        <VersionList versions={versions} />
      ) : (
        <EmptyCard icon={History} title="No version yet">
          The first is kept once this host&apos;s rule file can be read.
        </EmptyCard>
      )}
      {page < pages && (
        <ButtonLink href={{ query: { host: host.id, page: page + 1 } }}>Older versions</ButtonLink>
      )}
    </>
  );
}
