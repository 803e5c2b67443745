import type { Context } from "@/lib/context";
import { BelayError } from "@/lib/errors";
import { openVersion } from "@/lib/rulebook/stored";
import type { RuleSet } from "@/lib/rules/types";

/** Not masked. A measurement keeps to its version, whatever has come into force since. */
export async function openRules(
  ctx: Context,
  hostId: number,
  versionId: number | null,
): Promise<RuleSet> {
  const version =
    versionId && (await ctx.db.ruleVersion.findFirst({ where: { id: versionId, hostId } }));
  if (version) return (await openVersion(ctx.config, version)).rules;
  throw new BelayError(
    "not_found",
    "This host has no such version of its rules. See its Rules page.",
  );
}
