import { inSlices } from "@/lib/base";
import { compareSteps, type Comparison, type RuleSet, type Skipped } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import {
  getRuledHost,
  type Host,
  keeperOf,
  type Prisma,
  type RuleVersion,
  type Run,
} from "@/lib/platform/db";
import { diffSources, type FileDiff } from "./diff";
import { compareRules, maskDifferences } from "./differences";
import { findHeld } from "./held";
import { rulesInForce } from "./in-force";
import { listSharers, nameTogether } from "./keepers";
import type { Held, VersionedRules } from "./state";
import { getVersion, tryToOpen, tryToRead } from "./stored";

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
  host: Pick<Host, "id" | "name" | "kind">;
  /** Whether Belay runs commands itself under it, and so can check them again. */
  canReplay: boolean;
  /** The version that was in force when this one was stored. The diff is against it. */
  base: Pick<RuleVersion, "id" | "number"> | null;
  files: FileDiff[];
  skipped: Skipped[];
  /** Set if it cannot be decrypted, or no longer compiles. */
  held?: Held;
  /** Likewise for `base`. */
  baseHeld?: Held;
  /** What a revert to it would change in today's rules. Missing if it cannot be reverted to. */
  revert?: Comparison & { against: string };
  /** The latest runs that used it. */
  runs: Pick<Run, "id" | "title" | "status" | "createdAt">[];
}

/** Newest first. Pages count from 1. */
export async function listVersions(
  ctx: Context,
  host: Host,
  page: number = 1,
): Promise<{ versions: VersionRow[]; page: number; pages: number }> {
  await rulesInForce(ctx, host);
  // Its own are from before it came to share a file.
  const where = { hostId: { in: [keeperOf(host), host.id] } };
  const pages = Math.max(1, Math.ceil((await ctx.db.ruleVersion.count({ where })) / PAGE_SIZE));
  const shown = Math.min(Math.max(1, Math.trunc(page) || 1), pages);
  const rows = await ctx.db.ruleVersion.findMany({
    where,
    select: ROW,
    orderBy: { id: "desc" },
    skip: (shown - 1) * PAGE_SIZE,
    take: PAGE_SIZE,
  });
  return { versions: rows.map(toRow), page: shown, pages };
}

/** A version with its diff and its changes in meaning, all masked. */
export async function viewVersion(ctx: Context, id: number): Promise<VersionView> {
  const { hostId } = await getVersion(ctx.db, id);
  // Read the disk before the row, since a new edit can change the version's status.
  const inForce = await rulesInForce(ctx, await getRuledHost(ctx.db, hostId));
  const version = await getVersion(ctx.db, id);
  const { host, base, ...row } = await ctx.db.ruleVersion.findUniqueOrThrow({
    where: { id },
    select: { ...ROW, base: true, host: { select: { id: true, name: true, kind: true } } },
  });
  const sharers = await listSharers(ctx.db, host.id);
  const before = await tryToOpen(ctx.config, base);
  const isKept = version.status === "kept";
  const after = isKept ? undefined : await tryToOpen(ctx.config, version);
  const held = isKept ? undefined : await findHeld(ctx.config, version, after);
  const sources = after?.rules ?? tryToRead(ctx.config, version);
  const changes = after && (await compareRules(before?.rules, after.rules));
  const onDisk = inForce.problem
    ? undefined
    : (inForce.pending ?? inForce.rejected ?? inForce.current);
  const canRevert = after && !held && version.status !== "pending" && onDisk?.id !== id;
  return {
    ...toRow(row),
    host: { ...host, name: nameTogether(sharers) || host.name },
    canReplay: sharers.some(({ kind }) => kind !== "external"),
    base: before ? { id: before.id, number: before.number } : null,
    files: sources ? diffSources(before?.rules, sources) : [],
    skipped: sources?.skipped ?? [],
    held,
    baseHeld: await findHeld(ctx.config, base, before),
    revert: canRevert ? await previewRevert(inForce.rules, after.rules) : undefined,
    ...(changes ? await maskComparison(changes) : { loosened: [], tightened: [] }),
    runs: await ctx.db.run.findMany({
      where: { ruleUses: { some: { versionId: id } } },
      select: { id: true, title: true, status: true, createdAt: true },
      orderBy: { id: "desc" },
      take: RUNS_SHOWN,
    }),
  };
}

/** `now` includes the restrictions of a pending or rejected version, which apply at once. */
async function previewRevert(now: VersionedRules, then: RuleSet): Promise<VersionView["revert"]> {
  const changes = await inSlices(compareSteps(now.constraints, then.constraints));
  return { ...(await maskComparison(changes)), against: now.version };
}

async function maskComparison({ loosened, tightened }: Comparison): Promise<Comparison> {
  return { loosened: await maskDifferences(loosened), tightened: await maskDifferences(tightened) };
}

function toRow({ _count, ...row }: Selected): VersionRow {
  return { ...row, runCount: _count.uses };
}
