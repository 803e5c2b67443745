// Decides what the text on disk is: the version in force, a new one, one that must wait, or broken.
import { inOnePiece, messageOf } from "@/lib/base";
import type { RuleSet, RuleSources } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Requester, type Tx, type VersionOrigin } from "@/lib/platform/db";
import { type Message, notify } from "@/lib/team/notifications";
import { compileChecked } from "./compiled";
import { textsOf } from "./diff";
import { compareRules, countChanges } from "./differences";
import { versionOf } from "./disk";
import { nameSharers } from "./keepers";
import {
  getVersion,
  type NewVersion,
  type OpenVersion,
  peekLatest,
  recordVersion,
  retireCurrent,
  tryToOpen,
  type VersionHead,
  withdrawPending,
} from "./stored";

/** What a person has just done to the files through Belay. */
export interface Act {
  origin: VersionOrigin;
  by: Requester;
  /** Whether the version with this digest applies at once, even if it loosens. */
  trusts?(digest: string): boolean;
}

/** Records the sources as a version if they are a new one. Returns why they cannot be used, if so. */
export async function admit(
  ctx: Context,
  hostId: number,
  sources: RuleSources,
  current: OpenVersion | undefined,
  act?: Act,
): Promise<string | undefined> {
  const digest = versionOf(sources);
  // Only an admin can point a host at other rules, so those are not held to the old ones.
  const good = current?.rules.root === sources.root ? current : undefined;
  const isTrusted = act?.trusts?.(digest) ?? false;
  const standard = isTrusted ? undefined : good?.rules;

  const had = textsOf(standard);
  const lost = sources.skipped.find(({ file }) => had.has(file));
  if (lost) return lost.why;
  let rules: RuleSet;
  try {
    rules = await compileChecked(sources);
  } catch (error) {
    return messageOf(error);
  }

  const newest = await peekLatest(ctx.db, hostId, "in_force", "pending", "rejected");
  if (digest === good?.digest) {
    if (newest?.status === "pending") await ctx.transact((tx) => withdrawPending(tx, hostId));
    return undefined;
  }
  const row = current ?? (await peekLatest(ctx.db, hostId, "in_force"));
  // What cannot be read whole cannot be compared. The digest still shows an unchanged text.
  const isBlind = current ? good?.mistake !== undefined : row !== null && row.digest !== digest;
  const loosens =
    standard !== undefined && (await compareRules(standard, rules)).loosened.length > 0;
  const waits = loosens || (isBlind && !isTrusted);
  if (waits) {
    // What seems to be gone may have moved to the file that could not be read.
    const unread = sources.skipped.find(
      ({ file }) => standard && !standard.skipped.some((it) => it.file === file),
    );
    if (unread) return unread.why;
    // A rejected text is asked about again only when a person saves it again.
    const isKnown = newest?.digest === digest && (newest.status === "pending" || !act);
    if (isKnown && (await tryToOpen(ctx.config, await getVersion(ctx.db, newest.id))))
      return undefined;
  }

  const fields: NewVersion = {
    ...(await countChanges(current?.rules, rules)),
    hostId,
    sources,
    status: waits ? "pending" : "in_force",
    origin: act?.origin ?? "disk",
    by: act?.by,
    baseId: row?.id,
  };
  await inOnePiece(() => enter(ctx, fields));
  return undefined;
}

function enter(ctx: Context, fields: NewVersion): Promise<void> {
  const { hostId, status, sources } = fields;
  return ctx.transact(async (tx) => {
    await withdrawPending(tx, hostId);
    if (status === "in_force") await retireCurrent(tx, hostId);
    const version = await recordVersion(tx, ctx.config, fields);
    if (status === "pending") await notifyOfVersion(tx, version);
    for (const { file, why } of sources.skipped) {
      const data = { hostId, file, why: maskText(why) };
      await recordEvent(tx, { type: "rules.source_skipped", data });
    }
  });
}

async function notifyOfVersion(tx: Tx, { id, hostId, number }: VersionHead): Promise<void> {
  const { name: host } = await tx.host.findUniqueOrThrow({ where: { id: hostId } });
  const message: Message = {
    type: "rules.pending",
    summary: `Version ${number} loosens the rules of ${(await nameSharers(tx, hostId)) || host}`,
    details: ["It waits for an admin."],
    path: `/rules/history/${id}`,
    data: { host, version: number },
  };
  await notify(tx, message, { subject: { kind: "rule_version", id } });
}
