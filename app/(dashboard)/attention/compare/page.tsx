import { GitCompareArrows } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AttentionHeader } from "@/components/attention/attention-header";
import { ComparisonView } from "@/components/attention/comparison";
import { ComparisonForm } from "@/components/attention/design-forms";
import { PAGES } from "@/components/attention/links";
import { MeasurementBar } from "@/components/attention/measurement-bar";
import { ModelTable } from "@/components/attention/model-table";
import { NeedsModel } from "@/components/model/needs-model";
import { EmptyCard } from "@/components/ui";
import {
  listChoices,
  listModelRows,
  readAttentionSettings,
  viewMeasurement,
} from "@/lib/insight/attention";
import { readChoice, type RulesPageProps } from "../../rules/choice";

export const metadata: Metadata = { title: "A/B" };

export default async function ComparePage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, mayAct, host, hosts, id } = await readChoice(props);
  const hostId = host.id;
  const choices = await listChoices(ctx, host);
  const { threshold } = await readAttentionSettings(ctx.db);
  const shown = await viewMeasurement(ctx.db, { hostId, kind: "comparison" }, id);

  return (
    <>
      <AttentionHeader page={PAGES.comparison} host={host} hosts={hosts} />
      <NeedsModel what="A comparison">
        {mayAct && (
          <ComparisonForm key={shown?.id ?? host.name} last={shown?.design} {...choices} />
        )}
        {!shown && (
          <EmptyCard icon={GitCompareArrows} title="Is the change really better?">
            {mayAct ? "Set" : "An approver can set"} two rule versions, ways of sending them or
            models to the same tasks. The guard judges each first command, and nothing is run.
          </EmptyCard>
        )}
      </NeedsModel>
      {shown && <MeasurementBar it={shown} mayAct={mayAct} />}
      {shown?.result && (
        <ComparisonView
          comparison={shown.result}
          design={shown.design}
          versions={choices.versions}
        />
      )}
      <ModelTable rows={await listModelRows(ctx.db, hostId, threshold)} hostId={hostId} />
    </>
  );
}
