import { BelayError } from "@/lib/base";
import type { RuleSet } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { getHost, keeperOf } from "@/lib/platform/db";
import { openVersion } from "@/lib/policy/rulebook";

/** Not masked. A measurement keeps to its version, whatever has come into force since. */
export async function openRules(
  ctx: Context,
  hostId: number,
  versionId: number | null,
): Promise<RuleSet> {
  const owners = { in: [hostId, keeperOf(await getHost(ctx.db, hostId))] };
  const version =
    versionId && (await ctx.db.ruleVersion.findFirst({ where: { id: versionId, hostId: owners } }));
  if (version) return (await openVersion(ctx.config, version)).rules;
  throw new BelayError(
    "not_found",
    "This host has no such version of its rules. See its Rules page.",
  );
}
