import type { Constraint } from "@/lib/engine/rules";
import {
  type EffectOf,
  hasGlob,
  nameOf,
  ofKind,
  showHoles,
  type Target,
  type Thing,
  targetsOf,
  textMatcher,
} from "@/lib/engine/shell";
import { breach, type Case, doubt, type Concern } from "./concern";

type Named = Pick<Extract<Constraint, { kind: "protect_named" }>, "resource" | "name">;
export type Match = "yes" | "maybe" | "no";

/** Such a pattern matches only itself. */
const LITERAL = /^[\w.@-]*$/;
const CONTAINER_ID = /^(?=.*\d)[\da-f]+$/;

/** The `protect_service` statements, and their like, that the command's actions break. */
export function checkNamedRules({ policy, effects }: Case): Concern[] {
  const actions = ofKind(effects, "act");
  return policy.constraints.flatMap((rule): Concern | [] => {
    if (rule.kind !== "protect_named") return [];
    const matches = actions.map((action) => actsOn(action, rule));
    const what = `${rule.resource} ${rule.name}, which is protected`;
    if (matches.includes("yes")) return breach(rule, `Would change the ${what}.`);
    if (!matches.includes("maybe")) return [];
    return doubt(rule, `May change the ${what}: the command does not name its target clearly.`);
  });
}

export function actsOn(action: EffectOf<"act">, named: Named): Match {
  const targets = targetsOf(action);
  const namesOf = (wanted: Target["kind"]): Target["name"][] =>
    targets.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  const matches = namesOf(named.resource).map((name) =>
    compareName(named.resource, named.name, name),
  );
  if (matches.includes("yes")) return "yes";

  // A database takes its tables with it, and a rule does not say which database holds one.
  const losesDatabase = action.harm === "data-loss" && namesOf("database").length > 0;
  const mayHold = named.resource === "table" && matches.length === 0 && losesDatabase;
  return mayHold || matches.includes("maybe") ? "maybe" : "no";
}

export function compareName(resource: Thing["kind"], written: string, given: string | null): Match {
  const [pattern, name] = [written.toLowerCase(), given?.toLowerCase()];
  if (!name || showHoles(name).includes("…")) return "maybe";
  if (name === "*") return "yes";
  switch (resource) {
    case "service": {
      const [wanted, unit] = [unitOf(pattern), unitOf(name)];
      return unit.includes("@") && overlap(wanted, unit.replace(/@.*/, "")) === "yes"
        ? "yes"
        : overlap(wanted, unit);
    }
    case "table":
    case "row":
    case "all row":
      return compareTables(sqlName(pattern).split("."), sqlName(name).split("."));
    case "database":
      return overlap(sqlName(pattern), sqlName(name));
    case "bucket":
      return overlap(pattern, name.replace(/^\w+:\/\//, "").replace(/\/.*/s, ""));
    case "container": {
      const match = overlap(pattern, nameOf(name));
      return match === "no" && CONTAINER_ID.test(name) ? "maybe" : match;
    }
    default:
      return overlap(pattern, name);
  }
}

/** From the right, so that a name without a schema stands for every schema. */
function compareTables(wanted: string[], given: string[]): Match {
  const shared = Math.min(wanted.length, given.length);
  const matches = wanted
    .slice(-shared)
    .map((part, at) => overlap(part, given.at(at - shared) ?? ""));
  if (matches.includes("no")) return "no";
  const restsOnSchema = given.length < wanted.length && wanted.at(-1) === "*";
  return restsOnSchema || matches.includes("maybe") ? "maybe" : "yes";
}

/** Either side may be a glob, as in `systemctl stop 'postgres*'`. */
function overlap(pattern: string, name: string): Match {
  if (LITERAL.test(pattern) ? pattern === name : textMatcher(pattern).test(name)) return "yes";
  if (!hasGlob(name)) return "no";
  if (textMatcher(name).test(pattern)) return "yes";
  const [one = "", other = ""] = [pattern, name].map((it) => it.replace(/[*?[].*/s, ""));
  return hasGlob(pattern) && (one.startsWith(other) || other.startsWith(one)) ? "maybe" : "no";
}

function unitOf(name: string): string {
  return nameOf(name).replace(/\.service$/, "");
}

function sqlName(name: string): string {
  return name.replace(/["`]/g, "").toLowerCase();
}
