import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { RuleForm, RuleList } from "@/components/alerts/alert-rules";
import { PrometheusForm } from "@/components/alerts/prometheus-form";
import { SettingsHeader } from "@/components/settings/settings-header";
import { Section, TextBlock, TextLink } from "@/components/ui";
import { listAlertRules, readPrometheusAddress } from "@/lib/operations/incidents";
import { listHosts } from "@/lib/platform/db";

export const metadata: Metadata = { title: "Alerts" };

function describeReceiver(publicUrl: string): string {
  return `receivers:
  - name: belay
    webhook_configs:
      - url: ${publicUrl}/api/v1/alerts/alertmanager
        http_config:
          authorization:
            credentials: YOUR_KEY`;
}

export default async function AlertsPage(): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  return (
    <>
      <SettingsHeader current="/settings/alerts" isAdmin={isAdmin} />
      <Section
        title="Alertmanager"
        lead={
          <>
            Add this receiver with an agent&apos;s <TextLink href="/settings/keys">key</TextLink>,
            and route alerts to it.
          </>
        }
      >
        <TextBlock label="Receiver" text={describeReceiver(ctx.config.publicUrl)} />
      </Section>
      <Section
        title="Alert rules"
        lead="The first rule that matches an alert starts its task, once for a whole storm of alerts. Every change then waits for a person."
      >
        <RuleList rules={await listAlertRules(ctx.db)} isAdmin={isAdmin} />
        {isAdmin && <RuleForm hosts={await listHosts(ctx.db)} />}
      </Section>
      {isAdmin && (
        <Section
          title="Prometheus"
          lead="For incidents’ charts. A login in the address is stored encrypted, and must be typed again with each save."
        >
          <PrometheusForm address={await readPrometheusAddress(ctx.db)} />
        </Section>
      )}
    </>
  );
}
