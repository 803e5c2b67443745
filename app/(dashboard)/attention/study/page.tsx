import { Microscope } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AttentionHeader } from "@/components/attention/attention-header";
import { CondensingCost } from "@/components/attention/condensing-cost";
import { StudyForm } from "@/components/attention/design-forms";
import { PAGES } from "@/components/attention/links";
import { MeasurementBar } from "@/components/attention/measurement-bar";
import { RecallByLength, RecallByPlace, StudyLimits } from "@/components/attention/study-recall";
import { NeedsModel } from "@/components/model/needs-model";
import { EmptyCard } from "@/components/ui";
import {
  listChoices,
  listPeers,
  readAttentionSettings,
  viewMeasurement,
} from "@/lib/insight/attention";
import { readChoice, type RulesPageProps } from "../../rules/choice";

export const metadata: Metadata = { title: "Model study" };

export default async function StudyPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, mayAct, host, hosts, id } = await readChoice(props);
  const choices = await listChoices(ctx, host);
  const shown = await viewMeasurement(ctx.db, { hostId: host.id, kind: "study" }, id);
  const studies = shown ? await listPeers(ctx.db, "study", shown) : [];
  const { threshold } = await readAttentionSettings(ctx.db);

  return (
    <>
      <AttentionHeader page={PAGES.study} host={host} hosts={hosts} />
      <NeedsModel what="A study">
        {mayAct && <StudyForm key={shown?.id ?? host.name} last={shown?.design} {...choices} />}
        {!shown && (
          <EmptyCard icon={Microscope} title="Which model remembers a long file best?">
            {mayAct ? "Choose Estimate to" : "An approver can"} study one model at a time. Those
            that were studied on the same rules stand side by side here.
          </EmptyCard>
        )}
      </NeedsModel>
      {shown && <MeasurementBar it={shown} mayAct={mayAct} />}
      {studies.length > 0 && (
        <>
          <RecallByLength studies={studies} />
          <RecallByPlace studies={studies} threshold={threshold} />
          <CondensingCost studies={studies} />
          <StudyLimits models={studies.length} />
        </>
      )}
    </>
  );
}
