// The rows of versions.
import { BelayError, inOnePiece, isBelayError } from "@/lib/base";
import {
  type RuleSet,
  type RuleSources,
  ruleSourcesSchema,
  withoutPermissions,
} from "@/lib/engine/rules";
import { seal, unseal } from "@/lib/engine/secrets";
import type { Config } from "@/lib/platform/context";
import {
  type Prisma,
  recordEvent,
  type Requester,
  type RuleVersion,
  type Tx,
  type VersionOrigin,
  type VersionStatus,
} from "@/lib/platform/db";
import { type Compiled, compileInSlices } from "./compiled";
import { versionOf } from "./disk";

export interface OpenVersion extends RuleVersion {
  rules: RuleSet;
  /** The first statement that this release refuses. The version's permissions then do not count. */
  mistake?: string;
}

export type VersionHead = Omit<RuleVersion, "sealedSources">;

export type Keys = Pick<Config, "secret" | "dataDir">;

export interface NewVersion {
  hostId: number;
  status: VersionStatus;
  sources: RuleSources;
  origin: VersionOrigin;
  by?: Requester;
  baseId?: number;
  added: number;
  removed: number;
}

export async function getVersion(tx: Tx, id: number): Promise<RuleVersion> {
  const version = await tx.ruleVersion.findUnique({ where: { id } });
  if (version) return version;
  throw new BelayError("not_found", `There is no version ${id}. Choose one from the history.`);
}

export function sourcesOf({ secret }: Keys, version: RuleVersion): RuleSources {
  try {
    return ruleSourcesSchema.parse(JSON.parse(unseal(version.sealedSources, secret)));
  } catch (cause) {
    const causes = "it is damaged, or Belay's secret key has changed";
    const message = `Version ${version.number} cannot be decrypted: ${causes}.`;
    throw new BelayError("unavailable", message, { cause });
  }
}

/** Empty if it cannot be decrypted. */
export function tryToRead(config: Keys, version: RuleVersion): RuleSources | undefined {
  try {
    return sourcesOf(config, version);
  } catch {
    return undefined;
  }
}

/** Other requests are answered meanwhile. */
export async function openVersion(config: Keys, version: RuleVersion): Promise<OpenVersion> {
  const sources = await inOnePiece(() => sourcesOf(config, version));
  return withRules(version, await compileInSlices(sources));
}

/** Empty if there is none, or if nothing of it can be read. */
export async function tryToOpen(
  config: Keys,
  version: RuleVersion | null,
): Promise<OpenVersion | undefined> {
  if (!version) return undefined;
  try {
    return await openVersion(config, version);
  } catch (error) {
    if (isBelayError(error)) return undefined;
    throw error;
  }
}

/** An earlier release may have taken what this one refuses, and the rest must still hold. */
function withRules(version: RuleVersion, { rules, mistake }: Compiled): OpenVersion {
  if (mistake === undefined) return { ...version, rules };
  return { ...version, rules: withoutPermissions(rules), mistake: mistake.message };
}

export function findLatest(
  tx: Tx,
  hostId: number,
  ...statuses: VersionStatus[]
): Promise<RuleVersion | null> {
  return tx.ruleVersion.findFirst(latest(hostId, statuses));
}

/** Without its text, which may be megabytes. */
export function peekLatest(
  tx: Tx,
  hostId: number,
  ...statuses: VersionStatus[]
): Promise<VersionHead | null> {
  return tx.ruleVersion.findFirst({ ...latest(hostId, statuses), omit: { sealedSources: true } });
}

function latest(
  hostId: number,
  statuses: VersionStatus[],
): Pick<Prisma.RuleVersionFindFirstArgs, "where" | "orderBy"> {
  return { where: { hostId, status: { in: statuses } }, orderBy: { number: "desc" } };
}

/** Changes whenever a version comes, is decided or is withdrawn. */
export async function readStanding(tx: Tx, hostId: number): Promise<string> {
  const standing = await tx.ruleVersion.findMany({
    where: { hostId, status: { in: ["in_force", "pending"] } },
    orderBy: { number: "asc" },
    select: { id: true, status: true },
  });
  return JSON.stringify(standing);
}

export async function lastNumberOf(tx: Tx, hostId: number): Promise<number> {
  const { _max } = await tx.ruleVersion.aggregate({ where: { hostId }, _max: { number: true } });
  return _max.number ?? 0;
}

export async function recordVersion(
  tx: Tx,
  { secret }: Config,
  { sources, by, ...fields }: NewVersion,
): Promise<VersionHead> {
  const { hostId, status, origin } = fields;
  // A rule set is its sources and more, and only the sources are stored.
  const { root, documents, settings, skipped } = sources;
  const version = await tx.ruleVersion.create({
    data: {
      ...fields,
      number: (await lastNumberOf(tx, hostId)) + 1,
      digest: versionOf(sources),
      sealedSources: seal(JSON.stringify({ root, documents, settings, skipped }), secret),
      authorId: by?.id,
    },
    omit: { sealedSources: true },
  });
  const data = { hostId, versionId: version.id, status, origin };
  await recordEvent(tx, { type: "rules.version_recorded", data, by });
  return version;
}

/** Makes room for the version that comes into force in the same transaction. */
export async function retireCurrent(tx: Tx, hostId: number): Promise<void> {
  await tx.ruleVersion.updateMany({
    where: { hostId, status: "in_force" },
    data: { status: "earlier" },
  });
}

export async function withdrawPending(tx: Tx, hostId: number): Promise<void> {
  const pending = await peekLatest(tx, hostId, "pending");
  if (!pending) return;
  await tx.ruleVersion.update({
    where: { id: pending.id },
    data: { status: "withdrawn" },
    select: { id: true },
  });
  const data = { hostId, versionId: pending.id };
  await recordEvent(tx, { type: "rules.version_withdrawn", data });
}
