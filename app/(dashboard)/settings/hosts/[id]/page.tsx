import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { forgetNamesAction } from "@/app/actions/hosts";
import { HostCard } from "@/components/hosts/host-forms";
import { describePlace } from "@/components/hosts/host-list";
import { RenameAndRetire } from "@/components/hosts/rename-and-retire";
import { ruleHref } from "@/components/rules/links";
import { SettingsHeader } from "@/components/settings/settings-header";
import { ActionButton, Notice, Section, TextLink } from "@/components/ui";
import { formatList, rowId } from "@/lib/base";
import { listCandidates } from "@/lib/operations/approvals";
import { formerNamesOf, OWN_HOSTS } from "@/lib/platform/db";

export const metadata: Metadata = { title: "Host" };

type Props = { params: Promise<{ id: string }> };

export default async function HostPage({ params }: Props): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  const id = rowId.safeParse((await params).id).data ?? notFound();
  const host = (await ctx.db.host.findUnique({ where: { id, ...OWN_HOSTS } })) ?? notFound();
  const former = formatList(formerNamesOf(host));
  const lead = (
    <>
      {describePlace(host)}. See its <TextLink href={`/runs?host=${id}`}>runs</TextLink>,{" "}
      <TextLink href={`/changes?host=${id}&where=anywhere`}>changes</TextLink> and{" "}
      <TextLink href={ruleHref(id, {}, "/rules/history")}>rule versions</TextLink>.
    </>
  );
  return (
    <>
      <SettingsHeader current="/settings/hosts" isAdmin={isAdmin} />
      <Section
        title={host.name}
        lead={lead}
        actions={isAdmin && host.kind !== "practice" && <RenameAndRetire host={host} />}
      >
        {host.retiredAt && (
          <Notice tone="neutral" title="This host is retired, and takes no work" />
        )}
        {former && (
          <Notice
            tone="neutral"
            title={`Formerly ${former}.`}
            actions={
              isAdmin && (
                <ActionButton
                  action={forgetNamesAction}
                  values={{ hostId: id }}
                  label="Forget old names"
                />
              )
            }
          >
            Restrictions on an old name still hold here. Forget it once the rules use the new one.
          </Notice>
        )}
        <HostCard
          host={host}
          people={await listCandidates(ctx.db, id)}
          mayEdit={isAdmin && !host.retiredAt}
        />
      </Section>
    </>
  );
}
