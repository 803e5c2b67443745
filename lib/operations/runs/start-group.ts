import { z } from "zod";
import { BelayError, parseInput, typedText, wholeNumber } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Actor, requireRole } from "@/lib/team/auth";
import { commandInput, createRun, taskInput } from "./start";

const groupInput = z.object({
  kind: z.enum(["task", "command"], "A run is either a task or a command."),
  group: typedText("The group", 40).toLowerCase(),
  batchSize: wholeNumber("The size of a batch", 1, 20),
  text: z.unknown(),
});

/** Makes a run for each host of a group, by name. Returns the first, whose batch is only itself. */
export async function startGroupRun(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  const { kind, group, batchSize, text: typed } = parseInput(groupInput, input);
  const { goal: text, paste } =
    kind === "task" ? parseInput(taskInput, typed) : { goal: parseInput(commandInput, typed) };

  return ctx.transact(async (tx) => {
    const where = { groupName: group, retiredAt: null };
    const hosts = await tx.host.findMany({ where, orderBy: { name: "asc" } });
    let firstRunId: number | undefined;
    for (const [place, { id: hostId }] of hosts.entries()) {
      const id = await createRun(tx, ctx.config, actor, { kind, hostId, text, paste });
      firstRunId ??= id;
      const data = { firstRunId, batch: Math.ceil(place / batchSize) };
      await tx.run.update({ where: { id }, data });
    }
    if (firstRunId) return firstRunId;
    throw new BelayError("not_found", `No host is in the group ${group}. Add some in Settings.`);
  });
}
