import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { FirstSteps } from "@/components/hosts/first-steps";
import { PracticeFiles } from "@/components/hosts/practice-files";
import { ModelNotice } from "@/components/model/model-notice";
import { Composer } from "@/components/runs/composer";
import { RunList } from "@/components/runs/run-list";
import { PageHeader, Section, TextLink } from "@/components/ui";
import { readProgress } from "@/lib/insight/views";
import { listRuns } from "@/lib/operations/runs";
import { listHosts } from "@/lib/platform/db";
import { getPracticeHost } from "@/lib/policy/hosts";

export const metadata: Metadata = { title: "New run" };

export default async function NewRunPage(): Promise<ReactNode> {
  const { ctx, actor, mayAct } = await requireCaller();
  const model = ctx.models.status();
  const [hosts, practice, usage, progress, { runs }] = await Promise.all([
    listHosts(ctx.db),
    getPracticeHost(ctx.db),
    ctx.practice.usage(),
    readProgress(ctx),
    listRuns(ctx.db, {}, 5),
  ]);

  return (
    <>
      <PageHeader
        title="New run"
        lead={!mayAct && "You can follow runs. An approver starts them."}
      />
      <div className="space-y-3">
        <ModelNotice initial={model} actor={actor} quiet />
        {mayAct && (
          <Composer
            hosts={hosts.map(({ id, name, mode, groupName }) => ({ id, name, mode, groupName }))}
            firstKind={model.state === "off" ? "command" : "task"}
          />
        )}
      </div>
      <Section
        title="The practice host"
        lead={
          <>
            A real folder of logs, backups and a database, with{" "}
            <TextLink href={`/rules?host=${practice.id}`}>its own rules</TextLink>. Changes outside
            it are refused. When you are ready,{" "}
            <TextLink href="/settings/hosts/new">add this machine</TextLink>.
          </>
        }
      >
        {progress.left.length > 0 && (
          <FirstSteps hostId={practice.id} progress={progress} mayAct={mayAct} />
        )}
        <PracticeFiles usage={usage} mayAct={mayAct} />
      </Section>
      {runs.length > 0 && (
        <Section title="Latest runs">
          <RunList runs={runs} />
        </Section>
      )}
    </>
  );
}
