import { withoutRule } from "@/lib/engine/guard";
import { countEnforced } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { type LoadedRun, updateOpenRun } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { putBulk, recordEvent } from "@/lib/platform/db";
import { rulesInForce, type VersionedRules } from "@/lib/policy/rulebook";

export interface RunRules extends VersionedRules {
  /** Set while the host's rule files cannot be used. Every change then waits for a person. */
  isFallback: boolean;
}

/** The host's rules without the run's waived constraint. Records each new version that it meets. */
export async function loadRunRules(ctx: Context, run: LoadedRun): Promise<RunRules> {
  const startedAt = Date.now();
  const { rules, current, problem } = await rulesInForce(ctx, run.host);
  const { version } = rules;

  if (version !== run.ruleVersion) {
    await ctx.transact(async (tx) => {
      await updateOpenRun(tx, run.id, { ruleVersion: version });
      if (current) {
        const use = { versionId: current.id, runId: run.id };
        await tx.ruleUse.upsert({ where: { versionId_runId: use }, create: use, update: {} });
      }
      const data = {
        file: rules.root,
        version,
        textDigest: await putBulk(tx, maskText(rules.documents.map(({ text }) => text).join("\n"))),
        sections: rules.sections.length,
        constraints: countEnforced(rules.constraints),
        durationMs: Date.now() - startedAt,
        problem,
        skipped: rules.skipped.map(({ why }) => maskText(why)),
      };
      await recordEvent(tx, { type: "rules.loaded", data, runId: run.id });
    });
  }
  const { waiver } = run;
  return {
    ...(waiver?.ruleVersion === version ? withoutRule(rules, waiver.position) : rules),
    isFallback: problem !== undefined,
  };
}
