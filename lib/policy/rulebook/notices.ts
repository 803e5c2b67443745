import { groupBy } from "@/lib/base";
import type { Skipped } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { keeperOf } from "@/lib/platform/db";
import { lastSeen } from "./in-force";
import { nameTogether } from "./keepers";
import type { RulesInForce } from "./state";

export interface RuleNotice extends Omit<RulesInForce, "rules"> {
  /** The first of those that share the rules, under a name for them all. */
  host: { id: number; name: string };
  /** Files that could not be loaded. While there are any, the rules' permissions are ignored. */
  skipped: Skipped[];
}

/** The hosts whose rules need someone's attention. Cheap enough for every page. */
export async function ruleNotices(ctx: Context): Promise<RuleNotice[]> {
  return [...groupBy(await lastSeen(ctx), ({ host }) => keeperOf(host)).values()]
    .flatMap((sharers) =>
      sharers.slice(0, 1).map(({ host: { id }, inForce: { rules, ...state } }) => {
        const name = nameTogether(sharers.map(({ host }) => host));
        return { ...state, host: { id, name }, skipped: rules.skipped };
      }),
    )
    .filter((it) => it.problem ?? it.pending ?? it.rejected ?? it.skipped.length > 0);
}
