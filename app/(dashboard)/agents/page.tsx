import { Bot } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { AgentList } from "@/components/agents/agent-list";
import { SessionList } from "@/components/agents/session-list";
import { ruleHref } from "@/components/rules/links";
import { ButtonLink, EmptyCard, PageHeader, Section, TextLink } from "@/components/ui";
import { rowId } from "@/lib/base";
import { AGENT_DAYS, type AgentsView, viewAgents } from "@/lib/insight/views";
import { readSessions } from "@/lib/operations/runs";

export const metadata: Metadata = { title: "Agents" };

const PAGE_SIZE = 30;

type Props = { searchParams: Promise<{ page?: string }> };

export default async function AgentsPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx } = await requireCaller();
  const page = rowId.refine((it) => it < 1e6).safeParse((await searchParams).page).data ?? 1;
  const { rules, agents, count } = await viewAgents(ctx);
  const sessions = await readSessions(ctx.db, {
    take: PAGE_SIZE + 1,
    skip: (page - 1) * PAGE_SIZE,
  });
  const some = count > agents.length ? `The latest ${agents.length} of ${count}` : "Those";

  return (
    <>
      <PageHeader title="Agents" lead={<TeamRules rules={rules} />} />
      {agents.length === 0 ? (
        <EmptyCard icon={Bot} title="No agent is connected">
          <TextLink href="/settings/agents">Install the hook</TextLink> in Claude Code or another
          agent. It shows here after its first call.
        </EmptyCard>
      ) : (
        <Section
          title="Connected"
          lead={`${some} seen in the last ${AGENT_DAYS} days. An idle agent fetches new rules at its next call.`}
        >
          <AgentList agents={agents} hasRules={rules !== undefined} />
        </Section>
      )}
      {sessions.length > 0 && (
        <Section title="Sessions">
          <SessionList sessions={sessions.slice(0, PAGE_SIZE)} />
          {sessions.length > PAGE_SIZE && (
            <ButtonLink href={{ query: { page: page + 1 } }}>Older sessions</ButtonLink>
          )}
        </Section>
      )}
    </>
  );
}

function TeamRules({ rules }: Pick<AgentsView, "rules">): ReactNode {
  if (!rules)
    return (
      <>
        Each agent follows only its project&apos;s rules. An admin can{" "}
        <TextLink href="/settings/agents">name a rule file for all of them</TextLink>.
      </>
    );
  return (
    <>
      <TextLink href={ruleHref(rules.hostId, {})}>The team&apos;s rules</TextLink>{" "}
      {rules.number ? `are at version ${rules.number}.` : "cannot be used."}
    </>
  );
}
