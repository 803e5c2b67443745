import { messageOf } from "@/lib/errors";
import { ofKind, targetsOf, type Effect } from "@/lib/shell/effects";
import { Disk } from "@/lib/shell/files/disk";
import { followCommand } from "@/lib/shell/follow";
import { showHoles } from "@/lib/shell/holes";
import { isSecretPath } from "@/lib/shell/secrets";
import type { Trace } from "@/lib/shell/trace";
import { checkFence, checkOwnFiles, isBelayData, type Boundaries } from "./boundaries";
import { Changes } from "./changes";
import { checkCharacters, reveal } from "./characters";
import { checkPinnedContext, listClusterChanges } from "./cluster";
import { checkCommandRules } from "./command-rules";
import { checkConditions } from "./conditions";
import { relativeTo, type Case, type Finding } from "./finding";
import { checkLookAlikes } from "./look-alikes";
import { checkNamedRules } from "./named-rules";
import { checkPathRules } from "./path-rules";
import { explainOpen, findCoverage, isHarmless } from "./permissions";
import { checkRetention } from "./retention";
import { scoreRisk } from "./risk";
import { checkRuin } from "./ruin";
import { suggest, type Judgement } from "./suggestion";
import { summarize } from "./summary";
import { HIGH_RISK, type Assessment, type HostFacts, type Policy, type Reason } from "./types";
import { inEveryForm } from "./unicode-forms";

interface CheckRequest {
  command: string;
  /** The absolute path of the folder that the command starts in. */
  cwd: string;
  policy: Policy;
  facts: HostFacts;
}

const MAX_REASONS = 12;
/** The digest of an empty list. Most commands have no inputs, and need not wait for OpenSSL. */
export const NO_INPUTS = "4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945";

/** Judges a command by what it would do on the host as it is now. It changes nothing. */
export async function checkCommand(request: CheckRequest): Promise<Assessment> {
  const judgement = await judge(request);
  const { assessment } = judgement;
  if (assessment.verdict !== "deny") return assessment;
  const judgeOther = (command: string): Promise<Judgement> => judge({ ...request, command });
  // A denial stands whether or not a better command can be found.
  const suggestion = await suggest(request.command, judgement, judgeOther).catch(() => undefined);
  return suggestion === undefined ? assessment : { ...assessment, suggestion };
}

async function judge(request: CheckRequest): Promise<Judgement> {
  try {
    return await assess(request);
  } catch (error) {
    return unchecked(`Belay could not check this command: ${messageOf(error)}`, request.policy);
  }
}

async function assess({ command, cwd, policy, facts }: CheckRequest): Promise<Judgement> {
  // The rules are about what is there, whoever may see it.
  const disk = new Disk(facts.root ?? facts);
  const start = await disk.resolve(cwd, true);
  if (!cwd.startsWith("/") || start.node?.type !== "folder") {
    return unchecked(`The working folder ${cwd} does not exist or cannot be entered.`, policy);
  }
  const real = async (path?: string): Promise<string | undefined> =>
    path && (await disk.resolve(path, true)).path;
  const bounds: Boundaries = {
    dataDir: await real(policy.dataDir),
    fence: await real(policy.fence),
  };
  const isPrivate = (path: string): boolean => isSecretPath(path) || isBelayData(path, bounds);

  // A fence rests on proof, and a description is only someone's word.
  const descriptions =
    policy.fence === undefined ? policy.constraints.filter((it) => it.kind === "tool") : [];
  const own = new Disk(facts, isPrivate);
  const trace = await followCommand(command, start.path, own, descriptions, policy.kubeContext);
  const { effects, invocations } = trace;
  const changes = new Changes(ofKind(effects, "change"));
  const theCase: Case = {
    effects,
    changes,

    invocations,
    policy: { ...policy, constraints: await inEveryForm(policy.constraints, disk) },
    disk,
    show: relativeTo(start.path),
  };
  const { open, grants } = await findCoverage(theCase, command);
  const isBlind = ofKind(open, "unknown").length > 0;

  const objections = [
    ...(await checkRuin(theCase)),
    ...(await checkPathRules(theCase)),
    ...checkNamedRules(theCase),
    ...(await checkRetention(theCase)),
    ...checkCommandRules(theCase),
    ...(await checkConditions(theCase)),
    ...(await checkOwnFiles(theCase, bounds)),
    ...checkFence(theCase, bounds),
    ...checkPinnedContext(trace),
    ...checkCharacters(command),
    ...checkLookAlikes(command),
    ...checkLeaks(effects),
    ...checkOutage(facts),
  ];
  const denials = objections.filter(({ verdict }) => verdict === "deny");
  const blindSpots = isBlind ? [...trace.blindSpots].map((message) => ({ message })) : [];
  const findings = [...objections, ...explainOpen(open, theCase)];
  const verdict = denials.length > 0 ? "deny" : findings.length > 0 ? "ask" : "allow";
  const reasons = { deny: denials, ask: [...findings, ...blindSpots], allow: grants }[verdict];

  const affected = changes.affected();
  const isKnown =
    !facts.outage?.() &&
    ofKind(effects, "unknown").length === 0 &&
    ofKind(effects, "act").every((it) => it.harm !== "data-loss");
  const assessment: Assessment = {
    verdict,
    // What a rule forbids is not made routine by another that allows it.
    ...scoreRisk(
      effects,
      denials.length > 0 ? effects.filter((it) => !isHarmless(it)) : open,
      findings,
      affected,
    ),
    summary: readable(await summarize(theCase)),
    reasons: reasons.slice(0, MAX_REASONS).map(({ message, file, line }: Reason) => {
      return { message: readable(message), ...(file === undefined ? {} : { file, line }) };
    }),
    affected,
    targets: ofKind(effects, "act").flatMap(targetsOf),
    changeKinds: [...new Set(changes.all.map(({ change }) => change))],
    ...listClusterChanges(trace),
    exact: isKnown && changes.all.every(({ certain, file }) => certain || !file),
    readOnly: verdict === "allow" && effects.every(isHarmless),
    inputsDigest: await digestOf(trace.inputs),
  };
  return { assessment, theCase };
}

/** Even a plain request can carry away what was read before it. */
function checkLeaks(effects: Effect[]): Finding[] {
  const lastUse = ofKind(effects, "network").at(-1);
  const readsFirst = effects
    .slice(0, lastUse ? effects.lastIndexOf(lastUse) : 0)
    .some((it) => it.kind === "read" && it.depth !== "name");
  const message = "Reads a file and then uses the network, so it could send the file away.";
  return readsFirst ? [{ message, verdict: "ask" }] : [];
}

/** Last, after every look: an unanswered one can hide the link by which a rule applies. */
function checkOutage(facts: HostFacts): Finding[] {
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

function unchecked(message: string, { fence }: Policy): Judgement {
  const assessment: Assessment = {
    verdict: fence === undefined ? "ask" : "deny",
    risk: HIGH_RISK,
    factors: [{ name: "It could not be checked", points: HIGH_RISK }],
    labels: ["unknown"],
    summary: "Belay cannot tell what this does",
    reasons: [{ message: readable(message) }],
    affected: [],
    exact: false,
    readOnly: false,
    inputsDigest: NO_INPUTS,
  };
  return { assessment };
}
