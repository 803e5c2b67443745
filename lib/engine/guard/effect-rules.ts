// The `deny`, `ask` and `allow` statements, which name what is done rather than how it is spelled.
import { type EffectRule, spellEffect } from "@/lib/engine/rules";
import {
  type Change,
  deedsOfAction,
  type Effect,
  type EffectOf,
  hasGlob,
  mayHold,
  ofKind,
  RESOURCE_KINDS,
  type Thing,
  thingsOf,
  unescapeGlob,
} from "@/lib/engine/shell";
import { breach, type Case, type Concern, doubt } from "./concern";
import { actsOn, compareName, type Match } from "./named-rules";
import { REMOVALS, WRITES } from "./path-rules";
import { Region } from "./region";

const FIREWALL = /^(ufw|firewalld|nftables|ip6?tables|netfilter-persistent)(\.service)?$/;
const OWN_SETTINGS = /^cluster (context|login)$/;

export function checkEffectRules({ policy, effects }: Case): Concern[] {
  return policy.constraints.flatMap((rule): Concern | [] => {
    if (rule.kind !== "deny_effect" && rule.kind !== "ask_effect") return [];
    const meant = rule.sparesLocal ? effects.filter(isRemote) : effects;
    const match = best(meant.map((effect) => meetsEffect(rule, effect)));
    const what = `${spellEffect(rule)}${rule.named ? ` named ${rule.named}` : ""}`;
    if (match === "no") return [];
    if (match === "maybe") return doubt(rule, `May ${what}: Belay cannot see all that it reaches.`);
    if (rule.kind === "deny_effect") return breach(rule, `No command may ${what}.`);
    return { ...doubt(rule, `To ${what} needs a person.`), code: "rule_asks_person" };
  });
}

/** A download and a client's own settings change only this machine. */
function isRemote(effect: Effect): boolean {
  if (effect.kind !== "act") return false;
  return !OWN_SETTINGS.test(effect.resource) && !/\bdownloads\b/i.test(effect.verb);
}

/** The statements that keep a path from being read. */
export async function checkReadRules({ policy, effects, disk, show }: Case): Promise<Concern[]> {
  const reads = ofKind(effects, "read").filter(({ depth }) => depth !== "name");
  const concerns: Concern[] = [];
  for (const rule of reads.length > 0 ? policy.constraints : []) {
    if (rule.kind !== "forbid_read" && rule.kind !== "confirm_read") continue;
    const region = await Region.of(disk, rule.path);
    const direct = reads.find(({ path }) => region.covers(path));
    const read =
      direct ?? reads.find(({ path, depth }) => depth === "tree" && region.overlaps(path));
    if (!read) continue;
    const where = show(unescapeGlob(region.pattern));
    // A search of a whole folder may well leave it out, as those that heed .gitignore do.
    if (!direct)
      concerns.push(doubt(rule, `Reads all of ${show(read.path)}, which may include ${where}.`));
    else if (rule.kind === "forbid_read")
      concerns.push(
        breach(rule, `Would read ${show(read.path)}; nothing in ${where} may be read.`),
      );
    else
      concerns.push({
        ...doubt(rule, `Reading ${where} needs a person.`),
        code: "rule_asks_person",
      });
  }
  return concerns;
}

/** Unlike bans, permissions must between them name all that an effect may do, and all that it may do it to. */
export function permitsEffect(rules: EffectRule[], effect: Effect): boolean {
  if (effect.kind !== "act") return rules.some((rule) => meetsEffect(rule, effect) === "yes");
  const { does, mayDo = [] } = deedsOfAction(effect);
  const deeds = does.length > 0 ? [...does, ...mayDo] : ["change"];
  const covers = ({ thing, named }: EffectRule, { kind, name }: Thing): boolean => {
    if (thing !== kind || named === undefined) return thing === kind || thing === "anything";
    return name !== null && !hasGlob(name) && compareName(kind, named, name) === "yes";
  };
  return deeds.every((deed) => {
    const doing = rules.filter(({ action }) => action === deed || action === "change");
    return thingsOf(effect).every((thing) => doing.some((rule) => covers(rule, thing)));
  });
}

export function meetsEffect(rule: EffectRule, effect: Effect): Match {
  if (rule.action === "read" || effect.kind === "secret")
    return rule.action === "read" && effect.kind === "secret" ? "yes" : "no";
  if (effect.kind === "act") return meetsAction(rule, effect);
  const isOnFiles = rule.thing === "file" || rule.thing === "anything";
  return isOnFiles && "change" in effect && fileChanges(rule, effect.change) ? "yes" : "no";
}

function fileChanges({ action }: EffectRule, change: Change): boolean {
  if (action === "delete") return REMOVALS.includes(change);
  if (action === "create") return change === "create";
  return action === "change" || (action === "update" && WRITES.includes(change));
}

function meetsAction(rule: EffectRule, effect: EffectOf<"act">): Match {
  const { action, thing, named = "*" } = rule;
  const { does, mayDo = [] } = deedsOfAction(effect);
  const deeds: string[] = [...does, ...mayDo];
  if (action === "change" ? deeds.length === 0 : !deeds.includes(action)) return "no";
  const doing = action === "change" || does.some((it) => it === action) ? "yes" : "maybe";
  if (thing === "anything") return doing;

  const matches = thingsOf(effect).map(({ kind, name }): Match => {
    const isKind = kind === thing || (kind === "all row" && thing === "row");
    if (isKind) return named === "*" ? "yes" : compareName(kind, named, name);
    if (thing === "firewall" && kind === "service" && FIREWALL.test(name ?? "")) return "yes";
    if (thing === "service" && /^(container|process)$/.test(kind) && mayRunService(named, name))
      return "maybe";
    const takesAlong =
      deeds.includes("delete") ||
      kind === "object" ||
      kind === "release" ||
      kind === "infrastructure";
    return takesAlong && mayHold(kind, thing) ? "maybe" : "no";
  });
  // A change inside a namespace is a change to it, but deleting a pod deletes no namespace.
  const resource = RESOURCE_KINDS.find((it) => it === thing);
  const isAround = /^(namespace|database|table|container|bucket)$/.test(thing);
  // A workload counts as a service by its name, but "any service" does not mean every workload.
  const isWorkload = thing === "service" && named === "*" && effect.things !== undefined;
  if (resource && !isWorkload && (action === "change" || !isAround))
    matches.push(actsOn(effect, { resource, name: named }));
  const match = best(matches);
  return match === "yes" ? doing : match;
}

/** The container `shop-postgres-1` or the process `postgres` may be the service `postgresql`. */
function mayRunService(named: string, name: string | null): boolean {
  const stem = named.toLowerCase().replace(/(ql)?\*?$/, "");
  return stem !== "" && !!name?.toLowerCase().includes(stem);
}

function best(matches: Match[]): Match {
  return matches.includes("yes") ? "yes" : matches.includes("maybe") ? "maybe" : "no";
}
