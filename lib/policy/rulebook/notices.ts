import { groupBy } from "@/lib/base";
import type { Skipped } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { keeperOf, ownHostsFirst, RULED_HOSTS } from "@/lib/platform/db";
import { lastSeenOn } from "./in-force";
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
  const hosts = await ctx.db.host.findMany({
    where: { ...RULED_HOSTS, retiredAt: null },
    select: { id: true, name: true, kind: true, keeperId: true },
    orderBy: { id: "asc" },
  });
  const notices: RuleNotice[] = [];
  for (const [first, ...others] of groupBy(ownHostsFirst(hosts), keeperOf).values()) {
    if (!first) continue;
    const { rules, ...state } = (await lastSeenOn(ctx, first)).inForce;
    const host = { id: first.id, name: nameTogether([first, ...others]) };
    notices.push({ ...state, host, skipped: rules.skipped });
  }
  return notices.filter((it) => it.problem ?? it.pending ?? it.rejected ?? it.skipped.length > 0);
}
