import { BelayError } from "@/lib/base";
import type { RuleSet } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { openVersion } from "@/lib/policy/rulebook";

/** Not masked. A measurement keeps to its version, whatever has come into force since. */
export async function openRules(ctx: Context, versionId: number | null): Promise<RuleSet> {
  const version = versionId && (await ctx.db.ruleVersion.findUnique({ where: { id: versionId } }));
  if (version) return (await openVersion(ctx.config, version)).rules;
  throw new BelayError("not_found", "There is no such version of the rules. See the Rules page.");
}
