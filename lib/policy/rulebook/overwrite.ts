// What saving and reverting share: nothing on disk is written over before it is in a version.
import { isBelayError } from "@/lib/base/errors";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { badSource, readSource } from "@/lib/platform/machines";
import { textsOf } from "./diff";
import { findLatest, recordVersion, tryToOpen } from "./stored";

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
 * Stores those of the texts, by file, that no version holds: a broken edit, or a file that the rules
 * no longer import. Only in the host's turn, once the disk is reconciled.
 */
export async function keepUnrecorded(
  ctx: Context,
  host: Host,
  texts: Map<string, string>,
): Promise<void> {
  const hostId = host.id;
  const current = await tryToOpen(ctx.config, await findLatest(ctx.db, hostId, "in_force"));
  const refused = await tryToOpen(
    ctx.config,
    await findLatest(ctx.db, hostId, "pending", "rejected"),
  );
  const held = [current, refused].map((it) => textsOf(it?.rules));
  const loose = [...texts].filter(
    ([file, text]) => text !== "" && !held.some((it) => it.get(file) === text),
  );
  if (loose.length === 0) return;

  // Laid over the version in force, so that its diff shows just these.
  const documents = [...new Map([...textsOf(current?.rules), ...loose])].map(([file, text]) => ({
    file,
    text,
  }));
  const sources = { root: host.rulesFile, documents, settings: [], skipped: [] };
  await ctx.transact((tx) =>
    recordVersion(tx, ctx.config, {
      hostId,
      sources,
      status: "kept",
      origin: "disk",
      baseId: current?.id,
      added: 0,
      removed: 0,
    }),
  );
}
