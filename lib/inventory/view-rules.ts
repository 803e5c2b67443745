import type { Context } from "@/lib/context";
import type { Host } from "@/lib/db/generated/client";
import { type RulesInForce, rulesInForce } from "@/lib/rulebook/in-force";
import { maskRules } from "@/lib/runs/mask-rules";

/** The rules in force on a host, as people may see them. */
export async function viewRules(ctx: Context, host: Host): Promise<RulesInForce> {
  const inForce = await rulesInForce(ctx, host);
  return { ...inForce, rules: { ...maskRules(inForce.rules), waiting: undefined } };
}
