import { type Assessment, fitToFence, planWalls, type Wall } from "@/lib/engine/guard";
import type { RuleSet } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { machineOf } from "@/lib/platform/machines";
import { policyOn } from "./assess";
import type { FenceNote } from "./stored";

/** Whether the command would run inside the fence, and what an approver should know of that. */
export async function describeFence(
  { config }: Context,
  host: Host,
  assessment: Assessment,
): Promise<FenceNote> {
  const { isRoot, obstacle } = await machineOf(host, config).fenceSupport();
  if (obstacle) return { isOn: false, notes: [`${obstacle.why} \`belay doctor\` has the remedy.`] };
  if (host.kind === "practice") return { isOn: true, notes: [] };
  const { whyOutside, cautions } = fitToFence(assessment, isRoot);
  return whyOutside ? { isOn: false, notes: [whyOutside] } : { isOn: true, notes: cautions };
}

/** The fence for a command, from the same rules that judged it, and from the disk as it is now. */
export async function wallsFor(
  ctx: Context,
  host: Host,
  rules: RuleSet,
  assessment: Assessment,
): Promise<Wall[]> {
  const machine = machineOf(host, ctx.config);
  const policy = await policyOn(ctx, host, rules);
  const { isRoot } = await machine.fenceSupport();
  const setting = { cwd: host.cwd, policy, facts: await machine.facts() };
  return planWalls(setting, fitToFence(assessment, isRoot));
}
