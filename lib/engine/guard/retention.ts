import { formatDuration, formatNumber } from "@/lib/base";
import type { Constraint } from "@/lib/engine/rules";
import {
  type Effect,
  isWithin,
  ofKind,
  pathMatcher,
  type Retention,
  showHoles,
  unescapeGlob,
} from "@/lib/engine/shell";
import { breach, type Case, type Concern, doubt } from "./concern";
import { fixedPart, Region } from "./region";

type Rule = Extract<Constraint, { kind: "protect" | "forbid_delete" | `keep_${string}` }>;

/** The `keep` and `protect` statements that a tool's own pruning breaks. */
export async function checkRetention(theCase: Case): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const retention of retentionsOf(theCase.effects)) {
    const { store } = retention;
    const isUnsaid = store === "" || showHoles(store).includes("…");
    for (const rule of theCase.policy.constraints.filter(guardsStores)) {
      const shortfall = shortfallOf(rule, retention);
      if (!shortfall) continue;
      const where = "store" in rule ? rule.store : theCase.show(unescapeGlob(rule.path));
      if (isUnsaid) {
        concerns.push(doubt(rule, `May prune ${where}, as its store is not known: ${shortfall}.`));
      } else if (await isAbout(rule, store, theCase)) {
        concerns.push(breach(rule, `Would prune ${theCase.show(store)}: ${shortfall}.`));
      }
    }
  }
  return concerns;
}

export function retentionsOf(effects: Effect[]): Retention[] {
  return ofKind(effects, "act").flatMap(({ retention }) => retention ?? []);
}

function guardsStores(rule: Constraint): rule is Rule {
  return /^(protect$|forbid_delete$|keep_)/.test(rule.kind);
}

function shortfallOf(rule: Rule, { keepsMs = 0, keepsCount = 0 }: Retention): string | undefined {
  if (rule.kind === "protect") return "it is protected";
  if (rule.kind === "forbid_delete") return "nothing in it may be removed";
  if ("ageMs" in rule && rule.ageMs && keepsMs < rule.ageMs) {
    const promise = keepsMs > 0 ? `only ${formatDuration(keepsMs)}` : "no age";
    return `its options promise ${promise}, and all that is younger than ${formatDuration(rule.ageMs)} must stay`;
  }
  if ("atLeast" in rule && rule.atLeast && keepsCount < rule.atLeast) {
    const promise = keepsCount > 0 ? `only ${formatNumber(keepsCount)}` : "no count";
    return `its options promise ${promise}, and at least ${formatNumber(rule.atLeast)} must stay`;
  }
  return undefined;
}

async function isAbout(rule: Rule, store: string, { disk }: Case): Promise<boolean> {
  if ("store" in rule) {
    const [pattern, given] = [asPath(rule.store), asPath(store)];
    return pathMatcher(pattern).test(given) || isWithin(fixedPart(pattern), given);
  }
  if (!store.startsWith("/")) return false;
  return (await Region.of(disk, rule.path)).overlaps((await disk.resolve(store, true)).path);
}

/** Remote stores nest as paths do. */
function asPath(store: string): string {
  return `/${store.split(/[/:]/).filter(Boolean).join("/")}`;
}
