// For saving and reverting: text on disk is stored as a version before it is overwritten.
import { isBelayError } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, keeperOf, type VersionStatus } from "@/lib/platform/db";
import { badSource, readSource } from "@/lib/platform/machines";
import { textsOf } from "./diff";
import { findLatest, type OpenVersion, recordVersion, tryToOpen } from "./stored";

/** A missing file reads as empty. */
export async function readText(file: string): Promise<string> {
  const content = await readSource(file).catch((error: unknown) => {
    if (isBelayError(error, "not_found")) return "";
    throw error;
  });
  if (typeof content === "string") return content;
  throw badSource(file, "is a folder. Name a file in it.");
}

/**
 * Stores as a version any of these files' texts that no version has, such as a broken edit or a
 * file that is no longer imported. Call it inside `inTurn`, after `reconcile`.
 */
export async function keepUnrecorded(
  ctx: Context,
  host: Host,
  texts: Map<string, string>,
): Promise<void> {
  const hostId = keeperOf(host);
  const open = async (...statuses: VersionStatus[]): Promise<OpenVersion | undefined> =>
    tryToOpen(ctx.config, await findLatest(ctx.db, hostId, ...statuses));
  const current = await open("in_force");
  const stored = [current, await open("pending", "rejected")].map((it) => textsOf(it?.rules));
  const loose = [...texts].filter(
    ([file, text]) => text !== "" && !stored.some((it) => it.get(file) === text),
  );
  if (loose.length === 0) return;

  // Merged with the version in force, so that the diff shows only these files.
  const merged = new Map([...textsOf(current?.rules), ...loose]);
  const documents = [...merged].map(([file, text]) => ({ file, text }));
  const sources = { root: host.rulesFile, documents, settings: [], skipped: [] };
  const kept = { status: "kept", origin: "disk", added: 0, removed: 0 } as const;
  await ctx.transact((tx) =>
    recordVersion(tx, ctx.config, { ...kept, hostId, sources, baseId: current?.id }),
  );
}
