import { sha256 } from "@/lib/base";
import {
  type Effect,
  type HostFacts,
  isHarmless,
  LOSSES,
  ofKind,
  type Pass,
  showHoles,
  targetsOf,
} from "@/lib/engine/shell";
import { checkReachOfPermissions } from "./aliases/permissions";
import { searchRestrictions, touchesFiles } from "./aliases/search";
import type { Assessment, Reason } from "./assessment";
import { checkFence, checkOwnFiles } from "./boundaries";
import { Changes } from "./changes";
import { reveal } from "./characters";
import { checkCommandRules } from "./command-rules";
import { type Case, type Concern, gather, relativeTo } from "./concern";
import { checkConditions } from "./conditions";
import { namesDeciders } from "./deciders";
import { checkEffectRules, checkReadRules } from "./effect-rules";
import { Environments } from "./environments";
import { addForPeople, forUnchecked } from "./for-people";
import { checkNamedRules } from "./named-rules";
import type { Judgement, Prediction } from "./operation";
import { withForeseen } from "./foresight";
import { checkPathRules } from "./path-rules";
import { explainOpen, findCoverage } from "./permissions";
import { HIGH_RISK, kindsIn, type Policy } from "./policy";
import { checkOtherHosts, checkRemotePaths } from "./remote-paths";
import { checkResourceRules } from "./resource-rules";
import { checkRetention } from "./retention";
import { checkRewrites } from "./rewrites";
import { scoreRisk } from "./risk";
import { checkRowLimits } from "./row-limits";
import { checkRuin } from "./ruin";
import type { Scene } from "./scene";
import { inEachScope } from "./scoped";
import { CANNOT_TELL, summarize } from "./summary";
import { checkUnsettled } from "./unsettled";
import { findWhereabouts } from "./whereabouts";

const MAX_REASONS = 12;
/** The digest of an empty list. Most commands have no inputs, and need not wait for OpenSSL. */
export const NO_INPUTS = "4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945";

/** Holds what an operation would do against the policy, and against the disk as it is. */
export async function judge(prediction: Prediction, scene: Scene, pass: Pass): Promise<Judgement> {
  const { cwd, start, policy, facts, disk } = scene;
  const { effects, command, invocations = [], operands = [], moves = [] } = prediction;
  const { cluster, previewable } = prediction;
  const changes = new Changes(ofKind(effects, "change"));
  const theCase: Case = {
    effects,
    changes,
    invocations,
    foreseen: scene.foreseen ?? [],
    policy,
    environments: await Environments.of(policy, effects, disk),
    disk,
    show: relativeTo(start ?? cwd),
  };
  const { open, grants } = await findCoverage(theCase, command).catch(() => {
    return { open: effects.filter((it) => !isHarmless(it)), grants: [] };
  });
  const isBlind = ofKind(open, "unknown").length > 0;

  const onPaths = effects.some((it) => "path" in it);
  const bounds = onPaths || policy.fence !== undefined ? await scene.bounds() : undefined;
  const object = (): Promise<Concern[]> =>
    gather([
      onPaths && (() => checkRuin(theCase)),
      () => inEachScope(withForeseen(theCase), (part) => checkStatements(part, pass)),
      !!policy.otherHosts && (() => checkOtherHosts(theCase)),
      !!bounds && (() => checkOwnFiles(theCase, bounds)),
      () => checkFence(theCase, bounds?.fence),
      () => prediction.concerns ?? [],
      () => checkLeaks(effects),
      onPaths && (() => checkReachOfPermissions(theCase, operands)),
    ]);
  const ruled = await (touchesFiles(theCase) ? underEveryName(object, theCase) : object());
  const isDenied = ruled.some(({ verdict }) => verdict === "deny");
  const unsettled =
    isDenied || !kindsIn(policy.constraints).has("unsettled")
      ? []
      : await gather([() => checkUnsettled(theCase, start ?? cwd, grants.length > 0)]);
  const raised = ruled.concat(unsettled, checkOutage(facts));
  const denials = raised.filter(({ verdict }) => verdict === "deny");
  // The fence also refuses what is merely not known.
  const isBreach = denials.some(({ code }) => code !== "outside_fence");
  if (start === undefined && !isBreach) {
    const why = `The working folder ${cwd} does not exist or cannot be entered.`;
    return { assessment: unchecked(why, policy), pass, isBreach };
  }
  const blindSpots = (isBlind ? (prediction.blindSpots ?? []) : []).map((message): Reason => ({
    code: "unknown_effect",
    message,
  }));
  const concerns = raised.concat(explainOpen(open, theCase, grants.length > 0));
  const verdict = denials.length > 0 ? "deny" : concerns.length > 0 ? "ask" : "allow";
  const reasons = { deny: denials, ask: [...concerns, ...blindSpots], allow: grants }[verdict];

  const affected = changes.affected();
  const isKnown =
    !facts.outage?.() &&
    !pass.isCut &&
    ofKind(effects, "unknown").length === 0 &&
    ofKind(effects, "act").every((it) => it.harm !== "data-loss");
  // What a rule forbids is not made routine by another that allows it.
  const risky =
    denials.length + unsettled.length > 0 ? effects.filter((it) => !isHarmless(it)) : open;
  const { risk, factors, labels } = scoreRisk(theCase, risky, concerns, affected);
  // No spread, as the fields after one are added far more slowly.
  const assessment: Assessment = {
    verdict,
    risk,
    factors,
    labels,
    summary: readable(await summarize(theCase, verdict, pass.isCut).catch(() => CANNOT_TELL)),
    reasons: reasons.slice(0, MAX_REASONS).map(({ code, message, file, line }: Reason) => {
      const shown = readable(message);
      return file === undefined ? { code, message: shown } : { code, message: shown, file, line };
    }),
    affected,
    calls: invocations,
    unread: findUnread(effects),
    structure: {
      folders: changes.folders.filter((it) => LOSSES.has(it.change)).map(({ path }) => path),
      moves,
    },
    targets: ofKind(effects, "act").flatMap(targetsOf),
    changeKinds: [...new Set(changes.all.map(({ change }) => change))],
    exact: isKnown && changes.all.every(({ certain, file }) => certain || !file),
    readOnly: verdict === "allow" && effects.every(isHarmless),
    inputsDigest: prediction.inputs?.size
      ? sha256(JSON.stringify([...prediction.inputs]))
      : NO_INPUTS,
  };
  if (prediction.rehearsed) assessment.rehearsed = true;
  if (cluster) assessment.cluster = { ...cluster, environments: environmentsOf(theCase) };
  if (previewable)
    assessment.previewable = { ...previewable, environments: environmentsOf(theCase) };
  if (policy.opensApprovals && verdict !== "deny" && !assessment.readOnly)
    assessment.whereabouts = findWhereabouts(theCase, pass.isCut);
  if (verdict === "ask" && (policy.opensApprovals || namesDeciders(policy)))
    await addForPeople(assessment, theCase, { raised, open, isCut: pass.isCut });
  return { assessment, theCase, pass, isBreach };
}

function findUnread(effects: Effect[]): Assessment["unread"] {
  return ofKind(effects, "unknown").flatMap(({ by }) => {
    const isOnline = ofKind(effects, "network").some((it) => it.by === by);
    return by?.elsewhere ? [] : { program: by?.program ?? "", isOnline };
  });
}

function environmentsOf({ effects, environments }: Case): string[] {
  return [...new Set(ofKind(effects, "act").flatMap((it) => environments.ofEffect(it).sure))];
}

function checkStatements(theCase: Case, pass: Pass): Promise<Concern[]> {
  const { effects, invocations, policy } = theCase;
  const kinds = kindsIn(policy.constraints);
  const onPaths = effects.some((it) => "path" in it);
  const actions = ofKind(effects, "act");
  return gather([
    onPaths && (() => checkPathRules(theCase, pass.isCut)),
    actions.some((it) => it.away) && (() => checkRemotePaths(theCase)),
    invocations.some((it) => it.rewrites) && (() => checkRewrites(theCase)),
    onPaths && (() => checkReadRules(theCase)),
    kinds.has("protect_named") && (() => checkNamedRules(theCase)),
    kinds.has("protect_resource") && (() => checkResourceRules(theCase)),
    kinds.has("limit_rows") && (() => checkRowLimits(theCase)),
    actions.some((it) => it.retention) && (() => checkRetention(theCase)),
    () => checkCommandRules(theCase),
    (kinds.has("deny_effect") || kinds.has("ask_effect")) && (() => checkEffectRules(theCase)),
    kinds.has("only") && (() => checkConditions(theCase)),
  ]);
}

/** Links that lead out of a folder take a search, which a command that is denied anyway is spared. */
async function underEveryName(object: () => Promise<Concern[]>, theCase: Case): Promise<Concern[]> {
  let found = await object();
  if (found.some(({ verdict }) => verdict === "deny")) return found;
  const gaps = await gather([
    async () => {
      const search = await searchRestrictions(theCase);
      if (search.hasExits) found = await object();
      return search.gaps;
    },
  ]);
  return [...found, ...gaps];
}

/** Even a plain request can carry away what was read before it. */
function checkLeaks(effects: Effect[]): Concern[] {
  const lastUse = ofKind(effects, "network").at(-1);
  if (!lastUse) return [];
  const readsFirst = effects
    .slice(0, effects.lastIndexOf(lastUse))
    .some((it) => it.kind === "read" && it.depth !== "name");
  const message = "Reads a file and then uses the network, so it could send the file away.";
  return readsFirst ? [{ code: "may_leak", message, verdict: "ask" }] : [];
}

/** Last, after every look: an unanswered one can hide the link by which a rule applies. */
function checkOutage(facts: HostFacts): Concern[] {
  const outage = facts.outage?.();
  const message = `Not every rule could be checked: ${outage}`;
  return outage ? [{ code: "not_checked", message, verdict: "ask" }] : [];
}

function readable(text: string): string {
  return reveal(showHoles(text));
}

export function unchecked(message: string, policy: Policy): Assessment {
  const { fence } = policy;
  return {
    ...(fence === undefined && forUnchecked(policy)),
    verdict: fence === undefined ? "ask" : "deny",
    risk: HIGH_RISK,
    factors: [{ name: "It could not be checked", points: HIGH_RISK }],
    labels: ["unknown"],
    summary: CANNOT_TELL,
    reasons: [{ code: "not_checked", message: readable(message) }],
    affected: [],
    exact: false,
    readOnly: false,
    inputsDigest: NO_INPUTS,
  };
}
