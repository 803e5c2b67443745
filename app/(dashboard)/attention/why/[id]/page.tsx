import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { CAVEAT } from "@/components/attention/attention-header";
import { InfluenceForm } from "@/components/attention/design-forms";
import { InfluenceView } from "@/components/attention/influence";
import { MeasurementBar } from "@/components/attention/measurement-bar";
import { NeedsModel } from "@/components/model/needs-model";
import { Command, Notice, PageHeader, TextLink } from "@/components/ui";
import { rowId } from "@/lib/base";
import { viewMeasurement } from "@/lib/insight/attention";

export const metadata: Metadata = { title: "Why this command?" };

type Props = { params: Promise<{ id: string }>; searchParams: Promise<{ id?: unknown }> };

export default async function WhyPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { ctx, mayAct } = await requireCaller();
  const stepId = rowId.safeParse((await params).id).data ?? notFound();
  const where = { id: stepId, run: { kind: "task" } } as const;
  const { command, run } =
    (await ctx.db.step.findFirst({ where, include: { run: true } })) ?? notFound();
  const { hostId } = run;
  const id = rowId.safeParse((await searchParams).id).data;
  const shown = await viewMeasurement(ctx.db, { hostId, kind: "influence", stepId }, id);

  return (
    <>
      <PageHeader
        title="Why this command?"
        lead={
          <>
            Planned in <TextLink href={`/runs/${run.id}`}>run {run.id}</TextLink>. {CAVEAT}
          </>
        }
      />
      <Command text={command} />
      {shown && <MeasurementBar it={shown} mayAct={mayAct} />}
      {!shown && mayAct && (
        <NeedsModel what="Measuring this">
          <InfluenceForm hostId={hostId} stepId={stepId} />
        </NeedsModel>
      )}
      {!shown && !mayAct && <Notice tone="neutral" title="An approver can have this measured" />}
      {shown?.result && <InfluenceView influence={shown.result} isDone={shown.status === "done"} />}
    </>
  );
}
