import type { Constraint } from "@/lib/rules/types";
import { isRestriction } from "@/lib/rules/kinds";
import { ofKind, type Effect } from "@/lib/shell/effects";
import { unescapeGlob } from "@/lib/shell/glob";
import { doubt, type Case, type Finding } from "../finding";
import { REMOVALS, WRITES } from "../path-rules";
import { Region } from "../region";
import { retentionsOf } from "../retention";
import { searchForExits } from "./exits";

/** The path that a statement restricts, if it has one. */
export function restrictedPath(rule: Constraint): string | undefined {
  const about = rule.kind === "only" ? rule.scope : rule;
  return isRestriction(rule) && about !== "anything" && "path" in about ? about.path : undefined;
}

/**
 * Searches each restricted folder for links that lead out of it, unless those could not change the
 * verdict. `gaps` are the rules that may be broken unseen.
 */
export async function searchRestrictions(
  theCase: Case,
): Promise<{ hasExits: boolean; gaps: Finding[] }> {
  const { policy, disk, show } = theCase;
  const result = { hasExits: false, gaps: [] as Finding[] };
  for (const rule of policy.constraints) {
    const path = restrictedPath(rule);
    if (path === undefined || !(await mayBeBroken(rule, path, theCase))) continue;
    const { targets, links, gap } = await searchForExits(disk, path);
    result.hasExits ||= targets.size + links.size > 0;
    const where = show(unescapeGlob((await Region.of(disk, path)).pattern));
    const why = !(await disk.mounts()).isKnown
      ? "it cannot read /proc/self/mountinfo"
      : gap &&
        {
          limit: "the folder is too large to search for links",
          hidden:
            "it could not search all of the folder for links. Let it read the folder, or look as root",
        }[gap];
    if (why)
      result.gaps.push(
        doubt(rule, `Belay cannot tell whether this reaches ${where} under another name: ${why}.`),
      );
  }
  return result;
}

export function touchesFiles({ effects }: Case): boolean {
  return effects.some((it) => "change" in it) || prunesFolder(effects);
}

function prunesFolder(effects: Effect[]): boolean {
  return retentionsOf(effects).some(({ store }) => store.startsWith("/"));
}

async function mayBeBroken(rule: Constraint, path: string, theCase: Case): Promise<boolean> {
  const { effects, changes, disk } = theCase;
  if (prunesFolder(effects)) return true;
  const others = [...ofKind(effects, "sweep"), ...ofKind(effects, "aim")];
  const region = await Region.of(disk, path);
  const isAllInside = changes.all.length === 0 || region.covers(changes.extent);
  const lostOutside = isAllInside ? [] : changes.lost().filter((it) => !region.covers(it.path));
  switch (rule.kind) {
    case "keep_newer": {
      const now = await disk.facts.now();
      return lostOutside.some(({ modifiedMs }) => now - modifiedMs < rule.ageMs);
    }
    case "limit": {
      const lost = lostOutside.length > 0 ? changes.lost() : [];
      return lost.reduce((sum, { bytes }) => sum + bytes, 0) > rule.maxBytes;
    }
    // What lies behind a link counts as well, so even a loss inside needs the search.
    case "keep_count":
      return changes.lost().length > 0 || changes.has("append");
    default: {
      const kinds = rule.kind.endsWith("_delete")
        ? REMOVALS
        : rule.kind === "forbid_write"
          ? WRITES
          : undefined;
      return [...(isAllInside ? [] : changes.all), ...others].some(
        (it) => (kinds?.includes(it.change) ?? true) && !region.covers(it.path),
      );
    }
  }
}
