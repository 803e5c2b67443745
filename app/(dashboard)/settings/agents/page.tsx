import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { GatewayForm } from "@/components/agents/gateway-form";
import { GlassForm, TeamRulesForm } from "@/components/agents/team-rules-form";
import { PAGES } from "@/components/attention/links";
import { PolicyForm } from "@/components/hosts/policy-form";
import { ruleHref } from "@/components/rules/links";
import { SettingsHeader } from "@/components/settings/settings-header";
import { Card, Command, Section, TextLink } from "@/components/ui";
import { readGatewaySettings } from "@/lib/insight/gateway";
import { listCandidates } from "@/lib/operations/approvals";
import { getExternalHost } from "@/lib/policy/hosts";
import { mayBreakGlass } from "@/lib/team/settings";

export const metadata: Metadata = { title: "Agents" };

export default async function AgentsPage(): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  const { publicUrl } = ctx.config;
  const host = await getExternalHost(ctx.db);
  return (
    <>
      <SettingsHeader current="/settings/agents" isAdmin={isAdmin} />
      <Section
        title="Hooks"
        lead="Claude Code, Codex, Gemini CLI, Cursor and OpenCode check their calls against the rules before they make them."
      >
        <Card className="space-y-3 p-4">
          <p>
            Run this in the agent&apos;s project. Then start the agent with <code>BELAY_KEY</code>{" "}
            set to an <TextLink href="/settings/keys">agent key</TextLink>.
          </p>
          <Command text={`belay init --server ${publicUrl}`} />
          <PolicyForm
            host={host}
            people={await listCandidates(ctx.db, host.id)}
            mayEdit={isAdmin}
          />
        </Card>
      </Section>
      <Section
        title="Team rules"
        lead={
          <>
            Every hook fetches these, and a project&apos;s own rules can only tighten them.{" "}
            {host.rulesFile && (
              <TextLink href={ruleHref(host.id, {})}>See them under Rules</TextLink>
            )}
          </>
        }
      >
        <Card className="space-y-3 p-4">
          <TeamRulesForm rulesFile={host.rulesFile} mayEdit={isAdmin} />
          <GlassForm isOn={await mayBreakGlass(ctx.db)} mayEdit={isAdmin} />
        </Card>
      </Section>
      <Section title="Gateway" lead="Counts other programs' tokens, and catches what Ollama cuts.">
        <Card className="space-y-3 p-4">
          <p>
            Give an Ollama client this address and an agent key. An OpenAI-style client takes it
            with <code>/v1</code> at the end. Prompts that overflow show under{" "}
            <TextLink href={PAGES.cuts}>Cut prompts</TextLink>.
          </p>
          <Command text={`${publicUrl}/ollama`} />
          <GatewayForm settings={await readGatewaySettings(ctx.db)} mayEdit={isAdmin} />
        </Card>
      </Section>
    </>
  );
}
