import { type Constraint, isRestriction } from "@/lib/engine/rules";
import { type Effect, type Entry, ofKind, unescapeGlob } from "@/lib/engine/shell";
import { type Case, doubt, type Concern } from "../concern";
import { changesMeantBy } from "../path-rules";
import { Region } from "../region";
import { retentionsOf } from "../retention";
import { firstInDoubt, type Touched } from "./closed";
import { searchForExits } from "./exits";

/** The path that a statement restricts, if it has one. */
export function restrictedPath(rule: Constraint): string | undefined {
  if (rule.kind.endsWith("_read")) return undefined;
  const about = rule.kind === "only" ? rule.scope : rule;
  return isRestriction(rule) && about !== "anything" && "path" in about ? about.path : undefined;
}

/**
 * Searches each restricted folder for links that lead out of it, unless those could not change the
 * verdict. `gaps` are the rules that may be broken unseen.
 */
export async function searchRestrictions(
  theCase: Case,
): Promise<{ hasExits: boolean; gaps: Concern[] }> {
  const { policy, disk, show } = theCase;
  const result = { hasExits: false, gaps: [] as Concern[] };
  for (const rule of policy.constraints) {
    const path = restrictedPath(rule);
    const suspects = path === undefined ? [] : await couldBreak(rule, path, theCase);
    if (path === undefined || suspects.length === 0) continue;
    const { targets, links, closed } = await searchForExits(disk, path);
    result.hasExits ||= targets.size + links.size > 0;
    const unsure = await firstInDoubt(disk, closed, suspects);
    if (!unsure && (await disk.mounts()).isKnown) continue;
    const where = show(unescapeGlob((await Region.of(disk, path)).pattern));
    const why = unsure
      ? `${show(unsure.path)} has the same owner as ${show(unsure.folder)}, which it cannot search for links. Let it list that folder, or look as root`
      : "it cannot read /proc/self/mountinfo";
    result.gaps.push(
      doubt(rule, `Belay cannot tell whether this reaches ${where} under another name: ${why}.`),
    );
  }
  return result;
}

export function touchesFiles({ effects }: Case): boolean {
  return effects.some((it) => "change" in it) || prunedFolders(effects).length > 0;
}

function prunedFolders(effects: Effect[]): Touched[] {
  const stores = retentionsOf(effects).map(({ store }) => store);
  return stores.filter((it) => it.startsWith("/")).map((path) => ({ path }));
}

/** What the command changes that would break the rule, if a link made it a part of the path. */
async function couldBreak(rule: Constraint, path: string, theCase: Case): Promise<Touched[]> {
  const { effects, changes, disk } = theCase;
  const region = await Region.of(disk, path);
  const isOutside = (it: Touched): boolean => !region.covers(it.path);
  const isAllInside = changes.all.length === 0 || region.covers(changes.extent);
  const lost = (isMeant: (file: Entry) => boolean): Touched[] => [
    ...prunedFolders(effects),
    ...changes
      .lost()
      .filter(isMeant)
      .map((file) => ({ path: file.path, file })),
  ];
  switch (rule.kind) {
    case "keep_newer": {
      const now = await disk.facts.now();
      return lost((it) => !isAllInside && now - it.modifiedMs < rule.ageMs && isOutside(it));
    }
    case "limit": {
      const isOver =
        !isAllInside && changes.lost().reduce((sum, { bytes }) => sum + bytes, 0) > rule.maxBytes;
      return lost((it) => isOver && isOutside(it));
    }
    // What lies behind a link counts as well, so even a loss inside needs the search.
    case "keep_count":
      return changes.lost().length > 0 || changes.has("append")
        ? [...prunedFolders(effects), ...changes.all]
        : prunedFolders(effects);
    default: {
      const kinds = changesMeantBy(rule);
      const others = [...ofKind(effects, "sweep"), ...ofKind(effects, "aim")];
      const outside = [...(isAllInside ? [] : changes.all), ...others].filter(
        (it) => (kinds?.includes(it.change) ?? true) && isOutside(it),
      );
      return [...prunedFolders(effects), ...outside];
    }
  }
}
