import { z } from "zod";
import { BelayError, parseInput, plural, rowId } from "@/lib/base";
import { reveal } from "@/lib/engine/guard";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import {
  getActiveHost,
  getList,
  type Host,
  recordEvent,
  type SomePaths,
  type Step,
  type Undo,
} from "@/lib/platform/db";
import { withHostLease } from "@/lib/platform/jobs";
import {
  discardKept,
  keptFileSchema,
  machineOf,
  putBack,
  requireInReach,
} from "@/lib/platform/machines";
import { type Actor, requireRole } from "@/lib/team/auth";
import { pausedBy } from "@/lib/team/settings";
import { dropCopy, undoFolder } from "./keep";

const stepInput = z.object({ stepId: rowId });
const PATHS_SHOWN = 20;

/** Puts back what a command deleted, overwrote or moved, but never over something newer. */
export async function restoreFiles(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "approver");
  if (await pausedBy(ctx.db))
    throw new BelayError("conflict", "Execution is paused. Resume first.");
  await withCopy(ctx, input, async ({ step, listDigest }) => {
    requireInReach(await getActiveHost(ctx.db, step.run.host.id), ctx.config);
    const { id: stepId, runId } = step;
    const folder = undoFolder(ctx, stepId);
    const kept = await getList(ctx.db, listDigest, keptFileSchema);
    // Files changed after this time are left alone. If the end was not seen, the start is used.
    const end = await ctx.db.event.findFirstOrThrow({
      where: { runId, stepId, type: { in: ["execution.started", "execution.ended"] } },
      orderBy: { seq: "desc" },
    });
    const { files } = machineOf(step.run.host, ctx.config);
    const { restored, skipped, setAside, sockets, outage } = await putBack(
      files,
      folder,
      kept,
      end.at,
    );
    const isComplete = skipped.length === 0 && !outage;
    const data = {
      restored,
      skipped: skipped.length,
      setAside: someOf(setAside),
      sockets: someOf(sockets),
    };

    await ctx.transact(async (tx) => {
      if (isComplete) await tx.undo.update({ where: { stepId }, data: { status: "restored" } });
      await recordEvent(tx, { type: "undo.restored", data, runId, stepId, by: actor });
    });
    if (isComplete) return discardKept(folder);
    if (outage) {
      throw new BelayError(
        "unavailable",
        `The restore was cut short after ${plural(restored, "file")}, as ${outage}. ` +
          "The copy is still kept: restore again to finish.",
      );
    }
    throw new BelayError(
      "conflict",
      `Restored ${plural(data.restored, "file")}, but not ${data.skipped} that changed since or cannot be ` +
        `written, such as ${reveal(maskText(skipped[0] ?? ""))}. Move that away and restore again: the copy is still kept.`,
    );
  });
}

function someOf(paths: string[]): SomePaths {
  return { first: paths.slice(0, PATHS_SHOWN).map((it) => maskText(it)), count: paths.length };
}

export async function freeCopy(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "approver");
  await withCopy(ctx, input, ({ step }) => dropCopy(ctx, step, actor));
}

type Copy = Undo & { step: Step & { run: { host: Host } } };

/** Finds a kept copy and uses it under the host's lease, so that no command runs meanwhile. */
async function withCopy(
  ctx: Context,
  input: unknown,
  use: (copy: Copy) => Promise<void>,
): Promise<void> {
  const { stepId } = parseInput(stepInput, input);
  const find = async (): Promise<Copy> => {
    const copy = await ctx.db.undo.findFirst({
      where: { stepId, status: "kept" },
      include: { step: { include: { run: { include: { host: true } } } } },
    });
    if (!copy) throw new BelayError("conflict", "That copy was already restored or given up.");
    return copy;
  };
  const { host } = (await find()).step.run;
  if (!(await withHostLease(ctx.db, host, async () => use(await find())))) {
    throw new BelayError("conflict", `A command is running on ${host.name}. Try again after it.`);
  }
}
