import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { CallList } from "@/components/agents/call-list";
import { SessionHeader } from "@/components/agents/session-header";
import { ButtonLink, Section } from "@/components/ui";
import { rowId } from "@/lib/base";
import { viewSession } from "@/lib/insight/views";

type Props = { params: Promise<{ id: string }>; searchParams: Promise<{ page?: string }> };

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Session ${(await params).id}` };
}

export default async function SessionPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { ctx } = await requireCaller();
  const id = rowId.safeParse((await params).id).data ?? notFound();
  const page = rowId.refine((it) => it < 1e6).safeParse((await searchParams).page).data ?? 1;
  const session = (await viewSession(ctx.db, id, page)) ?? notFound();

  return (
    <>
      <SessionHeader session={session} />
      <Section
        title="Calls"
        lead="Oldest first, in UTC. Each call's purpose and result are as the agent reported them."
      >
        {session.hasEarlier && (
          <ButtonLink href={{ query: { page: page + 1 } }}>Earlier calls</ButtonLink>
        )}
        {session.shown.length > 0 && <CallList calls={session.shown} />}
        {page > 1 && <ButtonLink href={{ query: { page: page - 1 } }}>Later calls</ButtonLink>}
      </Section>
    </>
  );
}
