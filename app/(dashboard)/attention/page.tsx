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
import { MapStrips } from "@/components/attention/map-strips";
import { MeasurementBar } from "@/components/attention/measurement-bar";
import { OwnProbes } from "@/components/attention/own-probes";
import { AttentionSettingsForm } from "@/components/attention/settings-form";
import { NeedsModel } from "@/components/model/needs-model";
import { Disclosure, EmptyCard, Notice, Section } from "@/components/ui";
import { maskRules, type SourceFile } from "@/lib/engine/rules";
import {
  columnsOf,
  listChoices,
  listPeers,
  listWeakRules,
  type MappedRule,
  MOST_COLUMNS,
  openRules,
  readAttentionSettings,
  type RuleMap,
  viewMeasurement,
} from "@/lib/insight/attention";
import { maskedRules, rulesInForce } from "@/lib/policy/rulebook";
import { readChoice, type RulesPageProps } from "../rules/choice";

export const metadata: Metadata = { title: "Attention" };

export default async function RuleMapPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, isAdmin, mayAct, host, hosts, id, rule: key } = await readChoice(props);
  const hostId = host.id;
  const choices = await listChoices(ctx, host);
  const settings = await readAttentionSettings(ctx.db);
  const { threshold } = settings;
  const shown = await viewMeasurement(ctx.db, { hostId, kind: "map" }, id);
  const map = shown?.result;
  const rules =
    map && (await explained(async () => maskRules(await openRules(ctx, shown.versionId))));
  const measured = rules && "documents" in rules ? rules : undefined;
  const inForce = maskedRules(ctx, (await rulesInForce(ctx, host)).rules);
  const probes = await ctx.db.probe.findMany({ where: { hostId }, orderBy: { id: "asc" } });
  const files = map && measured && { documents: measured.documents, map, threshold };
  const opened = columnsOf(map?.rules ?? [], threshold).find((column) =>
    column.rules.some((it) => it.key === key),
  );

  return (
    <>
      <AttentionHeader page={PAGES.map} host={host} hosts={hosts} />
      {shown && shown.versionId !== choices.versions[0]?.id && (
        <Notice tone="neutral" title="The rules have changed since this map" />
      )}
      {map && (
        <div id="glance" className="scroll-mt-20">
          <Section
            title="The rules at a glance"
            lead={`Noticed: the model gives back a rule’s own words. Obeyed: it tells a command that breaks the rule from a twin, where 0.5 is chance. ${map.rules.length > MOST_COLUMNS ? "A column shows the weakest measured of its rules. Open it" : "Open a column"} for the detail.`}
          >
            <MapStrips
              maps={await listPeers(ctx.db, "map", shown)}
              threshold={threshold}
              open={{ id: shown.id, key }}
            />
            <Legend threshold={threshold} />
            {files && opened && (
              <div role="region" aria-label="Detail" className="space-y-2.5">
                <Files {...files} only={opened.rules} />
              </div>
            )}
          </Section>
        </div>
      )}
      <NeedsModel what="A heat map">
        {mayAct && <MapForm key={shown?.id ?? host.name} last={shown?.design} {...choices} />}
        {!shown && (
          <EmptyCard icon={Flame} title="Which of these rules does your model follow?">
            {mayAct ? "Choose Estimate" : "An approver can start a map"} to see how long a map
            takes. It only asks the model, and runs no command.
          </EmptyCard>
        )}
      </NeedsModel>
      {shown && <MeasurementBar it={shown} mayAct={mayAct} />}
      {shown?.regressions && <Regressions regressions={shown.regressions} />}
      {shown?.tailReview && <TailReading review={shown.tailReview} />}
      {map && (
        <WeakRules
          map={map}
          weak={listWeakRules(map, threshold, { measured, inForce })}
          threshold={threshold}
          id={shown.id}
          hostId={hostId}
          isAdmin={isAdmin}
        />
      )}
      {map && <Exceptions exceptions={map.exceptions} />}
      {rules && "error" in rules && <Notice tone="bad" title={rules.error} />}
      {files && (
        <Disclosure label="The whole file, with each rule’s scores">
          <div className="space-y-2.5">
            <Files {...files} />
          </div>
        </Disclosure>
      )}
      {map && mayAct && <OwnProbes hostId={hostId} probes={probes} rules={map.rules} />}
      {isAdmin && <AttentionSettingsForm {...settings} />}
    </>
  );
}

interface FilesProps {
  documents: SourceFile[];
  map: RuleMap;
  threshold: number;
  only?: MappedRule[];
}

function Files({ documents, ...shared }: FilesProps): ReactNode {
  const cut = shared.map.sentFrom;
  const cutIn = documents.findIndex(({ file }) => file === cut?.file);
  const sentFrom = (at: number): number =>
    at < cutIn ? Infinity : at === cutIn ? (cut?.line ?? 1) : 1;
  return documents.map((document, at) => (
    <HeatFile key={document.file} document={document} sentFrom={sentFrom(at)} {...shared} />
  ));
}
