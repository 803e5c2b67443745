import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { type ReactNode, Suspense } from "react";
import { explained } from "@/app/_lib/act";
import { requireCaller } from "@/app/_lib/caller";
import { Diff } from "@/components/rules/diff";
import { Differences } from "@/components/rules/versions/differences";
import { PastCommands } from "@/components/rules/versions/past-commands";
import { VersionHeader } from "@/components/rules/versions/version-header";
import { Revealed } from "@/components/ui/code";
import { Card, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { hasRole } from "@/lib/auth/roles";
import { rowId } from "@/lib/input";
import { getHost } from "@/lib/inventory/hosts";
import { viewVersion } from "@/lib/rulebook/history";
import { rulesInForce } from "@/lib/rulebook/in-force";
import { replayPast } from "@/lib/rulebook/replay";
import { plural } from "@/lib/text/format";

export const metadata: Metadata = { title: "Rule version" };

type Props = { params: Promise<{ id: string }> };

export default async function RuleVersionPage({ params }: Props): Promise<ReactNode> {
  const { ctx, actor } = await requireCaller();
  const id = rowId.safeParse((await params).id).data ?? notFound();
  if ((await ctx.db.ruleVersion.count({ where: { id } })) === 0) notFound();
  const version = await viewVersion(ctx, id);
  const { status, base, files, runs, runCount } = version;
  const inForce = await rulesInForce(ctx, await getHost(ctx.db, version.hostId));
  const onDisk = inForce.problem
    ? undefined
    : (inForce.pending ?? inForce.rejected ?? inForce.current);

  return (
    <>
      <VersionHeader
        version={version}
        isAdmin={hasRole(actor, "admin")}
        isOnDisk={onDisk?.id === id}
      />
      {base && <Differences title="Loosens" tone="caution" differences={version.loosened} />}
      {base && <Differences title="Tightens" tone="good" differences={version.tightened} />}
      {status === "pending" && hasRole(actor, "approver") && (
        <Section title="Past commands that would change verdict">
          <Suspense fallback={<p className="text-muted">Checking them again…</p>}>
            <PastCommands replay={explained(() => replayPast(ctx, actor, { versionId: id }))} />
          </Suspense>
        </Section>
      )}
      {files.map(({ file, change, hunks }) => (
        <Section
          key={file}
          title={<code className="wrap-anywhere">{file}</code>}
          lead={base ? `The file was ${change} since version ${base.number}.` : undefined}
        >
          {hunks.length > 0 ? (
            <Diff hunks={hunks} />
          ) : (
            <p className="text-muted">Only a secret, which is not shown.</p>
          )}
        </Section>
      ))}
      <Section
        title={`Used by ${plural(runCount, "run")}`}
        lead={runCount > runs.length && "These are the latest."}
      >
        <Card className="divide-y empty:hidden">
          {runs.map((run) => (
            <Link
              key={run.id}
              href={`/runs/${run.id}`}
              className="block truncate px-3 py-2 hover:bg-sunken/60"
            >
              <span className="text-muted tabular-nums">#{run.id}</span>{" "}
              <Revealed text={run.title} />
            </Link>
          ))}
        </Card>
      </Section>
    </>
  );
}
