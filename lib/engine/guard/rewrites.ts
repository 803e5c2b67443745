// Files that a tool such as `git merge` or `terraform fmt` would bring up to date.
import type { Constraint } from "@/lib/engine/rules";
import { type Change, isWithin, LOSSES } from "@/lib/engine/shell";
import { type Case, doubt, type Concern, firstAndMore } from "./concern";
import { REMOVALS, VERBS, WRITES } from "./path-rules";
import { Region } from "./region";

const RESTRICTED: Partial<Record<Constraint["kind"], Change[]>> = {
  protect: [...WRITES, ...REMOVALS],
  confirm_change: [...WRITES, ...REMOVALS],
  forbid_write: WRITES,
  forbid_delete: REMOVALS,
  confirm_delete: REMOVALS,
  keep_newer: [...LOSSES],
  keep_count: [...LOSSES],
};

/**
 * Asks where such a file is restricted or is a rule file. It does not deny: nothing is lost for
 * good, and a ban on editing a file is seldom meant to stop a colleague's commit from arriving.
 */
export async function checkRewrites({ invocations, policy, disk, show }: Case): Promise<Concern[]> {
  const rewrites = invocations.flatMap((it) => (it.elsewhere ? [] : (it.rewrites ?? [])));
  if (rewrites.length === 0) return [];
  const describe = (hits: typeof rewrites): string | undefined => {
    const change = hits[0]?.change;
    const paths = hits.filter((it) => it.change === change).map(({ path }) => show(path));
    return change && `May ${VERBS[change]} ${firstAndMore(paths)}`;
  };

  const concerns: Concern[] = [];
  for (const rule of policy.constraints) {
    const changes = RESTRICTED[rule.kind];
    if (!changes || !("path" in rule)) continue;
    const region = await Region.of(disk, rule.path);
    const what = describe(
      rewrites.filter(
        ({ change, path }) =>
          changes.includes(change) && (region.covers(path) || region.passesThrough(path)),
      ),
    );
    if (what) concerns.push(doubt(rule, `${what}, which this rule covers.`));
  }
  for (const file of new Set(policy.ruleFiles)) {
    const { path, via } = await disk.resolve(file, true);
    const what = describe(
      rewrites.filter((it) => isWithin(it.path, path) || via.includes(it.path)),
    );
    if (what)
      concerns.push({
        code: "may_break_rule",
        message: `${what}, which holds the rules.`,
        verdict: "ask",
      });
  }
  return concerns;
}
