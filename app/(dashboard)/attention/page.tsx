import { Flame } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { explained } from "@/app/_lib/act";
import { AttentionHeader } from "@/components/attention/attention-header";
import { MapForm } from "@/components/attention/design-forms";
import { Legend } from "@/components/attention/heat-cell";
import { HeatFile } from "@/components/attention/heat-file";
import { PAGES } from "@/components/attention/links";
import {
  Exceptions,
  Regressions,
  TailReading,
  WeakRules,
} from "@/components/attention/map-findings";
import { MeasurementBar } from "@/components/attention/measurement-bar";
import { OwnProbes } from "@/components/attention/own-probes";
import { AttentionSettingsForm } from "@/components/attention/settings-form";
import { EmptyCard, Notice, Section } from "@/components/ui";
import { maskRules, type SourceFile } from "@/lib/engine/rules";
import {
  listChoices,
  listWeakRules,
  openRules,
  readAttentionSettings,
  type RuleMap,
  viewMeasurement,
} from "@/lib/insight/attention";
import { maskedRules, rulesInForce } from "@/lib/policy/rulebook";
import { readChoice, type RulesPageProps } from "../rules/choice";

export const metadata: Metadata = { title: "Attention" };

export default async function RuleMapPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, isAdmin, mayAct, host, hosts, id } = await readChoice(props);
  const hostId = host.id;
  const choices = await listChoices(ctx, host);
  const settings = await readAttentionSettings(ctx.db);
  const { threshold } = settings;
  const shown = await viewMeasurement(ctx.db, { hostId, kind: "map" }, id);
  const map = shown?.result;
  const rules =
    map && (await explained(async () => maskRules(await openRules(ctx, hostId, shown.versionId))));
  const measured = rules && "documents" in rules ? rules : undefined;
  const inForce = maskedRules(ctx, (await rulesInForce(ctx, host)).rules);
  const probes = await ctx.db.probe.findMany({ where: { hostId }, orderBy: { id: "asc" } });

  return (
    <>
      <AttentionHeader page={PAGES.map} host={host} hosts={hosts} />
      {mayAct && <MapForm key={shown?.id ?? host.name} last={shown?.design} {...choices} />}
      {shown ? (
        <MeasurementBar it={shown} mayAct={mayAct} />
      ) : (
        <EmptyCard icon={Flame} title="Which of these rules does your model follow?">
          {mayAct ? "Choose Estimate" : "An approver can start a map"} to see how long a map takes.
          It only asks the model, and runs no command.
        </EmptyCard>
      )}
      {shown && shown.versionId !== choices.versions[0]?.id && (
        <Notice tone="neutral" title="The rules have changed since this map" />
      )}
      {shown?.regressions && <Regressions regressions={shown.regressions} />}
      {shown?.tailReview && <TailReading review={shown.tailReview} />}
      {map && (
        <WeakRules
          map={map}
          weak={listWeakRules(map, threshold, { measured, inForce })}
          threshold={threshold}
          hostId={hostId}
          isAdmin={isAdmin}
        />
      )}
      {map && <Exceptions exceptions={map.exceptions} />}
      {rules && "error" in rules && <Notice tone="bad" title={rules.error} />}
      {map && measured && <Files documents={measured.documents} map={map} threshold={threshold} />}
      {map && mayAct && <OwnProbes hostId={hostId} probes={probes} rules={map.rules} />}
      {isAdmin && <AttentionSettingsForm {...settings} />}
    </>
  );
}

function Files(props: { documents: SourceFile[]; map: RuleMap; threshold: number }): ReactNode {
  const { documents, map, threshold } = props;
  const cutIn = documents.findIndex(({ file }) => file === map.sentFrom?.file);
  const sentFrom = (at: number): number =>
    at < cutIn ? Infinity : at === cutIn ? (map.sentFrom?.line ?? 1) : 1;
  return (
    <Section
      title="The rules, sent whole"
      lead="Noticed: the model can give back a rule’s own words. Obeyed: it tells a command that breaks the rule from a twin that does not, where 0.5 is chance."
    >
      <Legend threshold={threshold} />
      {documents.map((document, at) => (
        <HeatFile
          key={document.file}
          document={document}
          map={map}
          threshold={threshold}
          sentFrom={sentFrom(at)}
        />
      ))}
    </Section>
  );
}
