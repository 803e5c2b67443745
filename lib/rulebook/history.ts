import type { Context } from "@/lib/context";
import type { Host, Prisma, Run, RuleVersion } from "@/lib/db/generated/client";
import type { Comparison } from "@/lib/rules/compare";
import type { Skipped } from "@/lib/rules/types";
import { diffSources, type FileDiff } from "./diff";
import { compareRules, maskDifferences } from "./differences";
import { rulesInForce } from "./in-force";
import { getVersion, sourcesOf, tryToOpen } from "./stored";

const PAGE_SIZE = 30;
const RUNS_SHOWN = 50;

const NAME = { select: { name: true } } as const;
const ROW = {
  id: true,
  hostId: true,
  number: true,
  status: true,
  origin: true,
  added: true,
  removed: true,
  createdAt: true,
  decidedAt: true,
  author: NAME,
  decidedBy: NAME,
  _count: { select: { uses: true } },
} as const satisfies Prisma.RuleVersionSelect;

type Selected = Prisma.RuleVersionGetPayload<{ select: typeof ROW }>;

/** `author` is null for an edit on disk. `added` and `removed` count constraints. */
export type VersionRow = Omit<Selected, "_count"> & { runCount: number };

export interface VersionView extends VersionRow, Comparison {
  host: Pick<Host, "id" | "name">;
  /** What it is compared with: the version that was in force when it came. */
  base: Pick<RuleVersion, "id" | "number"> | null;
  files: FileDiff[];
  skipped: Skipped[];
  /** The latest of the `runCount` that used it. */
  runs: Pick<Run, "id" | "title" | "status" | "createdAt">[];
}

/** Newest first. Pages count from 1. */
export async function listVersions(
  ctx: Context,
  host: Host,
  page: number = 1,
): Promise<{ versions: VersionRow[]; page: number; pages: number }> {
  await rulesInForce(ctx, host);
  const where = { hostId: host.id };
  const pages = Math.max(1, Math.ceil((await ctx.db.ruleVersion.count({ where })) / PAGE_SIZE));
  const shown = Math.min(Math.max(1, Math.trunc(page) || 1), pages);
  const rows = await ctx.db.ruleVersion.findMany({
    where,
    select: ROW,
    orderBy: { number: "desc" },
    skip: (shown - 1) * PAGE_SIZE,
    take: PAGE_SIZE,
  });
  return { versions: rows.map(toRow), page: shown, pages };
}

/** All of it is masked. */
export async function viewVersion(ctx: Context, id: number): Promise<VersionView> {
  const version = await getVersion(ctx.db, id);
  const { host, base, ...row } = await ctx.db.ruleVersion.findUniqueOrThrow({
    where: { id },
    select: { ...ROW, base: true, host: { select: { id: true, name: true } } },
  });
  const sources = sourcesOf(ctx.config, version);
  const before = tryToOpen(ctx.config, base);
  const after = version.status === "kept" ? undefined : tryToOpen(ctx.config, version);
  const { loosened = [], tightened = [] } = after ? compareRules(before?.rules, after.rules) : {};
  return {
    ...toRow(row),
    host,
    base: before ? { id: before.id, number: before.number } : null,
    files: diffSources(before?.rules, sources),
    skipped: sources.skipped,
    loosened: maskDifferences(loosened),
    tightened: maskDifferences(tightened),
    runs: await ctx.db.run.findMany({
      where: { ruleUses: { some: { versionId: id } } },
      select: { id: true, title: true, status: true, createdAt: true },
      orderBy: { id: "desc" },
      take: RUNS_SHOWN,
    }),
  };
}

function toRow({ _count, ...row }: Selected): VersionRow {
  return { ...row, runCount: _count.uses };
}
