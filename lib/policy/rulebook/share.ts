// The rules in force as files, for a hook that compiles them on its own machine.
import { inSlices } from "@/lib/base";
import {
  compareSteps,
  type Constraint,
  isAllowance,
  isRestriction,
  meaningOf,
  type RuleSet,
  type RuleSources,
  statedConstraints,
} from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { rulesOnHold } from "./built-in";
import { compileInSlices } from "./compiled";
import { versionOf } from "./disk";
import { rulesInForce } from "./in-force";
import { citedIn } from "./interim";
import type { RulesInForce, VersionedRules } from "./state";
import { getVersion, openVersion } from "./stored";
import { withoutStatements } from "./without-statements";

export interface SharedRules {
  /** The stored version's digest, unless something had to be added to its files. */
  version: string;
  /** Not masked, as a masked rule would mean something else. */
  sources: RuleSources;
  /** The number of the version in force. Missing for the built-in rules. */
  number?: number;
}

const shared = new WeakMap<RulesInForce, SharedRules>();

export async function shareRules(ctx: Context, host: Host): Promise<SharedRules> {
  const inForce = await rulesInForce(ctx, host);
  const known = shared.get(inForce);
  if (known) return known;
  const { rules, problem, current } = inForce;
  const { root, documents, settings, skipped, waiting } = rules;
  let sources: RuleSources = waiting
    ? await withWaiting(ctx, rules, waiting.versionId)
    : { root, documents, settings, skipped };
  if (problem) sources = suspendPermissions(sources, problem);
  const made = { version: versionOf(sources), sources, number: current?.number };
  shared.set(inForce, made);
  return made;
}

/** Both versions' files, less the permissions that the newer one withdraws or adds. */
async function withWaiting(
  ctx: Context,
  rules: VersionedRules,
  versionId: number,
): Promise<RuleSources> {
  const newer = await openVersion(ctx.config, await getVersion(ctx.db, versionId));
  const { root, settings, skipped } = rules;
  const holding = new Set(rules.constraints.map(meaningOf));
  // An environment stays, as a restriction that names it would not compile without it.
  const unheld = (of: RuleSet): Constraint[] =>
    statedConstraints(of).filter(
      (it) => !isRestriction(it) && it.kind !== "environment" && !holding.has(meaningOf(it)),
    );
  const documents = [
    ...withoutStatements(rules, unheld(rules)),
    ...withoutStatements(newer.rules, unheld(newer.rules)).map((it) => citedIn(newer, it)),
  ];
  const sources = { root, documents, settings, skipped };

  // Files cannot say every mixture of two versions. Where they would allow more, they allow less.
  const compiled = await compileInSlices(sources);
  const { loosened } = await inSlices(compareSteps(rules.constraints, compiled.rules.constraints));
  if (compiled.mistake || loosened.some(({ constraint }) => constraint.kind === "tool"))
    return { ...sources, documents: [...rules.documents, ...rulesOnHold().documents] };
  const allowsMore = loosened.some(
    ({ constraint }) => isAllowance(constraint) || constraint.kind === "environment",
  );
  const why = `Version ${newer.number} changes what is permitted, and no admin has accepted it.`;
  return allowsMore ? suspendPermissions(sources, why) : sources;
}

/** Rules with a skipped source compile to no permissions. */
function suspendPermissions(sources: RuleSources, why: string): RuleSources {
  return { ...sources, skipped: [...sources.skipped, { file: sources.root, why }] };
}
