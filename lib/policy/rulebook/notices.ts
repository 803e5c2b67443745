import type { Skipped } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { lastSeen } from "./in-force";
import type { RulesInForce } from "./state";

export interface RuleNotice extends Omit<RulesInForce, "rules"> {
  host: { id: number; name: string };
  /** Files that could not be loaded. While there are any, the rules' permissions are ignored. */
  skipped: Skipped[];
}

/** The hosts whose rules need someone's attention. Cheap enough for every page. */
export async function ruleNotices(ctx: Context): Promise<RuleNotice[]> {
  return (await lastSeen(ctx))
    .map(({ host: { id, name }, inForce: { rules, ...state } }) => {
      return { ...state, host: { id, name }, skipped: rules.skipped };
    })
    .filter((it) => it.problem ?? it.pending ?? it.rejected ?? it.skipped.length > 0);
}
