import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { CUT_LOOKS, CutOrigin } from "@/components/agents/cut-list";
import { PAGES } from "@/components/attention/links";
import { Badge, PageHeader, Section, TextBlock, TextLink } from "@/components/ui";
import { rowId } from "@/lib/base";
import { findCut } from "@/lib/insight/gateway";

export const metadata: Metadata = { title: "A cut prompt" };

export default async function CutPage(props: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { ctx } = await requireCaller();
  const id = rowId.safeParse((await props.params).id).data ?? notFound();
  const cut = (await findCut(ctx.db, id)) ?? notFound();
  const { kind, lost, isExact } = cut;
  const lead = (
    <div className="flex flex-wrap items-center gap-2">
      <Badge {...CUT_LOOKS[kind]} />
      <span>
        <CutOrigin cut={cut} />
      </span>
      <TextLink href={PAGES.cuts}>All cut prompts</TextLink>
    </div>
  );
  const caveat = isExact ? "" : " Where the text begins and ends is an estimate.";
  return (
    <>
      <PageHeader title={cut.message} lead={lead} />
      <Section
        title={kind === "warned" ? "What the model never read" : "What Ollama would have dropped"}
        lead={lost?.length ? `Secrets are masked.${caveat}` : "Belay does not have this text."}
      >
        {lost?.map(({ where, text }) => (
          <div key={where} className="space-y-1">
            <h3 className="text-xs text-muted">{where}</h3>
            <TextBlock label={where} text={text} />
          </div>
        ))}
      </Section>
    </>
  );
}
