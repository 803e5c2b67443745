import { maskCommand, maskText } from "@/lib/engine/secrets";
import { unescapeGlob } from "@/lib/engine/shell";
import { describeConstraint } from "../describe";
import type { RuleSet, Source } from "../types";
import { claimsOf, placeOf, textOf } from "./claims";
import { findClashes, findNestings } from "./infer";
import type { Claim, Judge, Predicate, Target } from "./types";

/** A rule, named `file:line`, or something that rules are about. */
export interface Node {
  type: "rule" | Target["type"];
  name: string;
}

export interface Triple {
  subject: Node;
  predicate: Predicate | Property | "inside" | "overriddenBy" | "exceptionTo";
  object: Node | string | number | boolean;
  /** Whether it follows from the rules, and is not stated in them. */
  inferred: boolean;
}

type Property = "file" | "line" | "text" | "enforced" | "means";

/** Every rule, what it says, and what follows. Secrets are masked. */
export async function toTriples(rules: RuleSet, judge?: Judge): Promise<Triple[]> {
  const claims = claimsOf(rules);
  const triples = new Map<string, Triple>();
  const adding =
    (inferred: boolean) =>
    (subject: Node, predicate: Triple["predicate"], object: Triple["object"]): void => {
      const key = JSON.stringify([subject, predicate, object]);
      if (!triples.has(key)) triples.set(key, { subject, predicate, object, inferred });
    };
  const [state, infer] = [adding(false), adding(true)];

  for (const rule of rulesIn(rules, claims)) {
    state(ruleNode(rule), "file", rule.file);
    state(ruleNode(rule), "line", rule.line);
    state(ruleNode(rule), "text", rule.text);
    state(ruleNode(rule), "enforced", rule.constraint !== undefined);
  }
  for (const { predicate, target, constraint, ...at } of claims) {
    state(ruleNode(at), predicate, targetNode(target));
    if (constraint) state(ruleNode(at), "means", maskText(describeConstraint(constraint)));
  }
  for (const { inner, outer, claims: inherited } of findNestings(claims)) {
    const child = targetNode({ type: "path", name: inner });
    infer(child, "inside", targetNode({ type: "path", name: outer }));
    for (const claim of inherited) infer(ruleNode(claim), claim.predicate, child);
  }
  for (const { outcome, permission, restriction } of await findClashes(claims, judge)) {
    if (outcome === "overridden")
      infer(ruleNode(permission), "overriddenBy", ruleNode(restriction));
    else infer(ruleNode(restriction), "exceptionTo", ruleNode(permission));
  }
  return [...triples.values()];
}

/** One for each line that starts a rule, even a rule that names no path or command. */
function rulesIn({ passages }: RuleSet, claims: Claim[]): Omit<Claim, "predicate" | "target">[] {
  const worded = passages
    .filter((it) => it.kind === "constraint" && it.constraints.length === 0)
    .filter((it) => it.form !== "heading" && it.language !== "belay")
    .map((it) => ({ file: it.file, line: it.line, text: textOf(it) }));
  const byPlace = new Map<string, Omit<Claim, "predicate" | "target">>();
  for (const rule of [...claims, ...worded]) {
    if (!byPlace.has(placeOf(rule))) byPlace.set(placeOf(rule), rule);
  }
  return [...byPlace.values()];
}

function ruleNode(at: Source): Node {
  return { type: "rule", name: placeOf(at) };
}

function targetNode({ type, name }: Target): Node {
  if (type === "command") return { type, name: maskCommand(name).masked };
  return { type, name: maskText(type === "path" ? unescapeGlob(name) : name) };
}
