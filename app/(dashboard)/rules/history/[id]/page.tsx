import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { type ReactNode, Suspense } from "react";
import { explained } from "@/app/_lib/act";
import { requireCaller } from "@/app/_lib/caller";
import { Diff } from "@/components/rules/diff";
import { Differences } from "@/components/rules/versions/differences";
import { PastCommands } from "@/components/rules/versions/past-commands";
import { Revert } from "@/components/rules/versions/revert";
import { VersionHeader } from "@/components/rules/versions/version-header";
import { VersionNotices } from "@/components/rules/versions/version-notices";
import { Card, Link, Revealed, Section } from "@/components/ui";
import { plural, rowId } from "@/lib/base";
import { RULED_HOSTS } from "@/lib/platform/db";
import { replayPast } from "@/lib/policy/assessment";
import { viewVersion } from "@/lib/policy/rulebook";

export const metadata: Metadata = { title: "Rule version" };

type Props = { params: Promise<{ id: string }> };

export default async function RuleVersionPage({ params }: Props): Promise<ReactNode> {
  const { ctx, actor, isAdmin, mayAct } = await requireCaller();
  const id = rowId.safeParse((await params).id).data ?? notFound();
  if ((await ctx.db.ruleVersion.count({ where: { id, host: RULED_HOSTS } })) === 0) notFound();
  const version = await viewVersion(ctx, id);
  const { status, base, files, runs, runCount } = version;
  const since = base && `Compared with version ${base.number}.`;

  return (
    <>
      <VersionHeader version={version} isAdmin={isAdmin} />
      <VersionNotices version={version} />
      {isAdmin && <Revert version={version} />}
      {base && (
        <Differences title="Loosens" lead={since} tone="caution" differences={version.loosened} />
      )}
      {base && (
        <Differences title="Tightens" lead={since} tone="good" differences={version.tightened} />
      )}
      {status === "pending" && base && mayAct && version.canReplay && (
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
