import { type Assessment, checkRehearsing, findHidden } from "@/lib/engine/guard";
import type { RuleSet } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { machineOf, type Rehearsal, rehearse, whilePinned } from "@/lib/platform/machines";
import { assess, policyOn } from "./assess";

/** Holds one command's rehearsal from its check until its changes are made, so both concern the same one. */
export interface Stage {
  rehearsal?: Rehearsal;
}

export async function withStage<Result>(use: (stage: Stage) => Promise<Result>): Promise<Result> {
  const stage: Stage = {};
  try {
    return await use(stage);
  } finally {
    stage.rehearsal?.close();
  }
}

/**
 * As `assess`, but a command that the grammar cannot see into is judged by its rehearsal. One that
 * a rule allows by name is spared that at its first check, as it is checked again before it runs.
 */
export function assessRehearsing(
  ctx: Context,
  host: Host,
  rules: RuleSet,
  command: string,
  { stage, isFirstCheck }: { stage: Stage; isFirstCheck: boolean },
): Promise<Assessment> {
  return checkRehearsing(
    (observation) => assess(ctx, host, rules, command, { observation }),
    async ({ verdict }) => {
      if (host.kind === "ssh" || (verdict === "allow" && isFirstCheck)) return undefined;
      const { cwd } = host;
      const facts = await machineOf(host, ctx.config).facts();
      const hidden = await findHidden({ cwd, facts, policy: await policyOn(ctx, host, rules) });
      stage.rehearsal ??= await whilePinned(host.kubeContext, facts.env, (env) =>
        rehearse({ command, cwd, env, hidden }),
      );
      return stage.rehearsal.observation;
    },
  );
}
