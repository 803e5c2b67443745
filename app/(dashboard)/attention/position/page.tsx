import { Grid3x3 } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AttentionHeader } from "@/components/attention/attention-header";
import { DecayCurve } from "@/components/attention/decay-curve";
import { PositionForm } from "@/components/attention/design-forms";
import { PAGES } from "@/components/attention/links";
import { MeasurementBar } from "@/components/attention/measurement-bar";
import { PositionGrid } from "@/components/attention/position-grid";
import { ZonesOffer } from "@/components/attention/zones-offer";
import { NeedsModel } from "@/components/model/needs-model";
import { EmptyCard, Section } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import { zonesOf } from "@/lib/engine/rules";
import {
  deriveZones,
  listChoices,
  OLLAMA_DEFAULT_WINDOW,
  readAttentionSettings,
  viewMeasurement,
} from "@/lib/insight/attention";
import { rulesInForce } from "@/lib/policy/rulebook";
import { readChoice, type RulesPageProps } from "../../rules/choice";

export const metadata: Metadata = { title: "Position map" };

export default async function PositionPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, isAdmin, mayAct, host, hosts, id } = await readChoice(props);
  const { threshold } = await readAttentionSettings(ctx.db);
  const shown = await viewMeasurement(ctx.db, { hostId: host.id, kind: "position" }, id);
  const map = shown?.result;
  const longest = map?.rows.at(-1);
  const zones = map && shown.status === "done" && deriveZones(map, threshold);
  const inForce = zonesOf((await rulesInForce(ctx, host)).rules);

  return (
    <>
      <AttentionHeader page={PAGES.position} host={host} hosts={hosts} />
      <NeedsModel what="A position map">
        {mayAct && (
          <PositionForm
            key={shown?.id ?? host.name}
            last={shown?.design}
            {...await listChoices(ctx, host)}
          />
        )}
        {!shown && (
          <EmptyCard icon={Grid3x3} title="Where in a file does your model lose a rule?">
            {mayAct ? "Choose Estimate" : "An approver can start a map"} to move one invented rule
            through files made of this host’s own text.
          </EmptyCard>
        )}
      </NeedsModel>
      {shown && <MeasurementBar it={shown} mayAct={mayAct} />}
      {zones && !shown.problem && (
        <ZonesOffer id={shown.id} zones={zones} inForce={inForce} mayAdopt={isAdmin} />
      )}
      {map && longest && (
        <>
          <Section
            title="Depth by length"
            lead={`How well one invented rule is noticed, in a window that holds the file. Scissors mark what Ollama’s default of ${formatNumber(OLLAMA_DEFAULT_WINDOW)} tokens would cut.`}
          >
            <PositionGrid map={map} threshold={threshold} />
          </Section>
          <Section
            title={`Through a file of ${formatNumber(longest.tokens)} tokens`}
            lead="By the number of tokens before the rule."
          >
            <DecayCurve row={longest} threshold={threshold} />
          </Section>
        </>
      )}
    </>
  );
}
