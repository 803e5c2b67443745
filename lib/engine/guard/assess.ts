import { isUnsettled } from "@/lib/engine/rules";
import {
  type Effect,
  followCommand,
  HOLE,
  type HostFacts,
  LOSSES,
  ofKind,
  type Pass,
  showHoles,
  targetsOf,
  type Trace,
} from "@/lib/engine/shell";
import { addOtherNames } from "./aliases/hard-links";
import { checkReachOfPermissions } from "./aliases/permissions";
import { searchRestrictions, touchesFiles } from "./aliases/search";
import { checkFence, checkOwnFiles } from "./boundaries";
import { Changes } from "./changes";
import { checkCharacters, reveal } from "./characters";
import { checkPinnedContext, listClusterChanges } from "./cluster";
import { checkCommandRules } from "./command-rules";
import { checkConditions } from "./conditions";
import { type Case, type Concern, gather, relativeTo } from "./concern";
import { checkLookAlikes } from "./look-alikes";
import { checkNamedRules } from "./named-rules";
import { checkPathRules } from "./path-rules";
import { explainOpen, findCoverage, isHarmless } from "./permissions";
import { checkRetention } from "./retention";
import { checkRewrites } from "./rewrites";
import { scoreRisk } from "./risk";
import { checkRuin } from "./ruin";
import type { Scene } from "./scene";
import type { Judgement } from "./suggestion";
import { summarize } from "./summary";
import { type Assessment, HIGH_RISK, type Policy, type Reason } from "./types";
import { checkUnsettled } from "./unsettled";

/** The verdict of one pass over the command. */
export interface PassJudgement extends Judgement {
  pass: Pass;
  /** Denied for what it was seen to do, which no further listing would change. */
  isBreach: boolean;
}

const MAX_REASONS = 12;
const CANNOT_TELL = "Belay cannot tell what this does";
/** The digest of an empty list. Most commands have no inputs, and need not wait for OpenSSL. */
export const NO_INPUTS = "4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945";

/** Follows the command once, and holds what it does against the policy. */
export async function assess(command: string, scene: Scene, pass: Pass): Promise<PassJudgement> {
  const { cwd, start, policy, facts, disk, bounds } = scene;
  // A fence rests on proof, and a description is only someone's word.
  const descriptions =
    policy.fence === undefined ? policy.constraints.filter((it) => it.kind === "tool") : [];
  const setting = {
    descriptions,
    kubeContext: policy.kubeContext,
    pass,
    isRunByBelay: scene.isRunByBelay,
  };
  const trace = await followCommand(command, start ?? HOLE, scene.ownDisk.afresh(), setting);
  const hasOtherNames = trace.sharedChanges.length > 0;
  const failures = hasOtherNames
    ? await gather([() => addOtherNames(trace, scene).then(() => [])])
    : [];
  const { effects, invocations } = trace;
  const changes = new Changes(ofKind(effects, "change"));
  const theCase: Case = {
    effects,
    changes,
    invocations,
    policy,
    disk,
    show: relativeTo(start ?? cwd),
  };
  const { open, grants } = await findCoverage(theCase, command).catch(() => {
    return { open: effects.filter((it) => !isHarmless(it)), grants: [] };
  });
  const isBlind = ofKind(open, "unknown").length > 0;

  const object = (): Promise<Concern[]> =>
    gather([
      () => checkRuin(theCase),
      () => checkPathRules(theCase, pass.isCut),
      () => checkRewrites(theCase),
      () => checkNamedRules(theCase),
      () => checkRetention(theCase),
      () => checkCommandRules(theCase),
      () => checkConditions(theCase),
      () => checkOwnFiles(theCase, bounds),
      () => checkFence(theCase, bounds),
      () => checkPinnedContext(trace),
      () => checkCharacters(command),
      () => checkLookAlikes(command),
      () => checkLeaks(effects),
      () => checkSkippedText(pass),
      () => checkReachOfPermissions(theCase, trace),
    ]);
  const ruled = await underEveryName(object, theCase);
  const isDenied = ruled.some(({ verdict }) => verdict === "deny");
  const unsettled =
    isDenied || !policy.constraints.some(isUnsettled)
      ? []
      : await gather([() => checkUnsettled(theCase, start ?? cwd, grants.length > 0)]);
  const objections = [...failures, ...ruled, ...unsettled, ...checkOutage(facts)];
  const denials = objections.filter(({ verdict }) => verdict === "deny");
  // The fence also refuses what is merely not known.
  const isBreach = denials.some(({ factor }) => factor !== "fence");
  if (start === undefined && !isBreach) {
    const why = `The working folder ${cwd} does not exist or cannot be entered.`;
    return { assessment: unchecked(why, policy), pass, isBreach };
  }
  const blindSpots = isBlind ? [...trace.blindSpots].map((message) => ({ message })) : [];
  const concerns = [...objections, ...explainOpen(open, theCase)];
  const verdict = denials.length > 0 ? "deny" : concerns.length > 0 ? "ask" : "allow";
  const reasons = { deny: denials, ask: [...concerns, ...blindSpots], allow: grants }[verdict];

  const affected = changes.affected();
  const isKnown =
    !facts.outage?.() &&
    !pass.isCut &&
    ofKind(effects, "unknown").length === 0 &&
    ofKind(effects, "act").every((it) => it.harm !== "data-loss");
  const assessment: Assessment = {
    verdict,
    // What a rule forbids is not made routine by another that allows it.
    ...scoreRisk(
      effects,
      denials.length + unsettled.length > 0 ? effects.filter((it) => !isHarmless(it)) : open,
      concerns,
      affected,
    ),
    summary: readable(await summarize(theCase, pass.isCut).catch(() => CANNOT_TELL)),
    reasons: reasons.slice(0, MAX_REASONS).map(({ message, file, line }: Reason) => {
      return { message: readable(message), ...(file === undefined ? {} : { file, line }) };
    }),
    affected,
    structure: {
      folders: changes.folders.filter((it) => LOSSES.has(it.change)).map(({ path }) => path),
      moves: trace.moves,
    },
    targets: ofKind(effects, "act").flatMap(targetsOf),
    changeKinds: [...new Set(changes.all.map(({ change }) => change))],
    ...listClusterChanges(trace),
    exact: isKnown && changes.all.every(({ certain, file }) => certain || !file),
    readOnly: verdict === "allow" && effects.every(isHarmless),
    inputsDigest: await digestOf(trace.inputs),
  };
  return { assessment, theCase, pass, isBreach };
}

/** Links that lead out of a folder take a search, which a command that is denied anyway is spared. */
async function underEveryName(object: () => Promise<Concern[]>, theCase: Case): Promise<Concern[]> {
  let found = await object();
  if (!touchesFiles(theCase) || found.some(({ verdict }) => verdict === "deny")) return found;
  const gaps = await gather([
    async () => {
      const search = await searchRestrictions(theCase);
      if (search.hasExits) found = await object();
      return search.gaps;
    },
  ]);
  return [...found, ...gaps];
}

/** A person could otherwise approve a part that a rule forbids. */
function checkSkippedText({ budget }: Pass): Concern[] {
  const message =
    "Is too large for Belay to hold every part against the rules. Split it into smaller commands.";
  return budget.hasSkippedText ? [{ message, verdict: "deny" }] : [];
}

/** Even a plain request can carry away what was read before it. */
function checkLeaks(effects: Effect[]): Concern[] {
  const lastUse = ofKind(effects, "network").at(-1);
  const readsFirst = effects
    .slice(0, lastUse ? effects.lastIndexOf(lastUse) : 0)
    .some((it) => it.kind === "read" && it.depth !== "name");
  const message = "Reads a file and then uses the network, so it could send the file away.";
  return readsFirst ? [{ message, verdict: "ask" }] : [];
}

/** Last, after every look: an unanswered one can hide the link by which a rule applies. */
function checkOutage(facts: HostFacts): Concern[] {
  const outage = facts.outage?.();
  return outage ? [{ message: `Not every rule could be checked: ${outage}`, verdict: "ask" }] : [];
}

async function digestOf(inputs: Trace["inputs"]): Promise<string> {
  if (inputs.size === 0) return NO_INPUTS;
  const { createHash } = await import("node:crypto");
  return createHash("sha256")
    .update(JSON.stringify([...inputs]))
    .digest("hex");
}

function readable(text: string): string {
  return reveal(showHoles(text));
}

export function unchecked(message: string, { fence }: Policy): Assessment {
  return {
    verdict: fence === undefined ? "ask" : "deny",
    risk: HIGH_RISK,
    factors: [{ name: "It could not be checked", points: HIGH_RISK }],
    labels: ["unknown"],
    summary: CANNOT_TELL,
    reasons: [{ message: readable(message) }],
    affected: [],
    exact: false,
    readOnly: false,
    inputsDigest: NO_INPUTS,
  };
}
