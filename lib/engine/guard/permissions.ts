import { groupBy, onceEach } from "@/lib/base";
import { type Constraint, describeConstraint, isAllowance, permitsPath } from "@/lib/engine/rules";
import {
  type Effect,
  type Invocation,
  isHarmless,
  LOSSES,
  ofKind,
  unescapeGlob,
} from "@/lib/engine/shell";
import { describeAction } from "./action-words";
import type { Reason } from "./assessment";
import { permitsCall } from "./command-rules";
import { type Case, cite, type Concern, firstAndMore } from "./concern";
import { permitsEffect } from "./effect-rules";
import { NO_RULE } from "./explain";
import { VERBS, WRITES } from "./path-rules";
import { Region } from "./region";
import { isWithinReach } from "./scoped";
import { MAX_CLAUSES } from "./summary";
import { passInWorkspace } from "./workspace";

interface Coverage {
  /** The effects that are neither harmless nor covered by an `allow_` statement. */
  open: Effect[];
  /** The statements that cover the others. */
  grants: Reason[];
}

const allowancesIn = onceEach((constraints: Constraint[]) => constraints.filter(isAllowance));

/** It may take several `allow` statements to permit an effect. This gives the last of them, which is cited. */
const completingIn = onceEach((theCase: Case) =>
  onceEach((effect: Effect): { rule?: Constraint } => {
    const permissions = allowancesIn(theCase.policy.constraints).flatMap((it) =>
      it.kind === "allow_effect" && isWithinReach(theCase, it, effect) ? it : [],
    );
    // More statements never permit less, so the fewest that do can be found by halving.
    let [tooFew, enough] = [0, permissions.length + 1];
    while (enough - tooFew > 1) {
      const count = Math.floor((tooFew + enough) / 2);
      if (permitsEffect(permissions.slice(0, count), effect)) enough = count;
      else tooFew = count;
    }
    return { rule: permissions[enough - 1] };
  }),
);

export async function findCoverage(theCase: Case, command?: string): Promise<Coverage> {
  const grants: Reason[] = [];
  let open = theCase.effects.filter((it) => !isHarmless(it));
  for (const rule of allowancesIn(theCase.policy.constraints)) {
    if (open.length === 0) break;
    if (permitsPath(rule) && !open.some((it) => "change" in it)) continue;
    if (rule.kind === "allow_effect" && !open.some((it) => completingIn(theCase)(it).rule === rule))
      continue;
    const permission = await permissionOf(rule, theCase, command);
    const covers = (effect: Effect): boolean =>
      !!permission?.covers(effect) && isWithinReach(theCase, rule, effect);
    const rest = permission ? open.filter((effect) => !covers(effect)) : open;
    if (permission && rest.length < open.length)
      grants.push({ ...cite(rule, permission.message), code: "permitted" });
    open = rest;
  }
  const { workspace } = theCase.policy;
  const pass = workspace && open.length > 0 && passInWorkspace(open, theCase.effects, workspace);
  if (pass) return { open: [], grants: [pass, ...grants] };
  // A sweep only sums up changes that are judged one by one, or an unknown that is reported too.
  return { open: open.filter(({ kind }) => kind !== "sweep"), grants };
}

/** Why each kind of open effect needs a person. `isPart`: rules allow the rest of the command. */
export function explainOpen(open: Effect[], theCase: Case, isPart: boolean): Concern[] {
  if (open.length === 0) return [];
  const { show } = theCase;
  const concerns = new Map<string, Concern>();
  const add = (message: string, code: Reason["code"] = "not_permitted"): unknown =>
    concerns.set(message, { code, message, verdict: "ask" });
  for (const { why } of ofKind(open, "unknown")) add(why, "unknown_effect");
  const changes = ofKind(open, "change");
  const unpermitted = new Set<string>();
  for (const [kind, ofThisKind] of groupBy(changes, ({ change }) => change)) {
    const filesFirst = ofThisKind.sort((a, b) => Number(a.folder) - Number(b.folder));
    unpermitted.add(
      `No rule allows it to ${VERBS[kind]} ${firstAndMore(filesFirst.map(({ path }) => show(path)))}.`,
    );
  }
  for (const action of ofKind(open, "act"))
    unpermitted.add(`No rule allows this part: ${describeAction(action, theCase)}.`);
  const isInSummary = !isPart && unpermitted.size <= MAX_CLAUSES;
  for (const message of unpermitted) add(isInSummary ? NO_RULE : message);
  const secrets = ofKind(open, "secret").map(({ what }) => show(what));
  if (secrets.length > 0)
    add(`Reads ${firstAndMore(secrets)}, which may hold secrets.`, "reads_secret");

  const aims = ofKind(open, "aim");
  const aim =
    aims.find(({ change }) => LOSSES.has(change)) ?? (changes.length > 0 ? undefined : aims[0]);
  if (aim) {
    add(
      `Finds nothing to ${VERBS[aim.change]} at ${show(aim.path)} now, but no rule would allow it there.`,
    );
  }
  return [...concerns.values()];
}

async function permissionOf(
  rule: Constraint,
  theCase: Case,
  command?: string,
): Promise<{ message: string; covers(effect: Effect): boolean } | undefined> {
  const { changes, disk, show } = theCase;
  if (rule.kind === "allow_effect") {
    const covers = (effect: Effect): boolean => completingIn(theCase)(effect).rule === rule;
    return { message: describeConstraint(rule), covers };
  }
  if (rule.kind === "allow_write") {
    const region = await Region.withoutAliases(disk, rule.path);
    return {
      message: `Writing in ${show(unescapeGlob(region.pattern))} is allowed.`,
      covers: (effect) =>
        "change" in effect && WRITES.includes(effect.change) && region.spells(effect.path),
    };
  }
  if (rule.kind === "allow_delete") {
    const region = await Region.withoutAliases(disk, rule.path);
    const spellsAll = region.spells(changes.extent);
    return {
      message: `Deleting in ${show(unescapeGlob(region.pattern))} is allowed.`,
      covers: (effect) =>
        "change" in effect &&
        effect.change === "delete" &&
        ((spellsAll && effect.kind === "change") || region.spells(effect.path)),
    };
  }
  if (rule.kind !== "allow_run") return undefined;
  const isWhole = rule.command.trim() === command?.trim();
  // A permission is for this machine, unless it names the ssh or docker call that leaves it.
  const permits = (call?: Invocation): boolean =>
    !!call && ((!call.elsewhere && permitsCall(rule, call)) || permits(call.parent));
  return {
    message: `"${rule.command}" is allowed.`,
    covers: (effect) =>
      (isWhole || permits(effect.by)) && !(effect.kind === "unknown" && effect.unseen),
  };
}
