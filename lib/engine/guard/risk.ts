import {
  type Change,
  deedsOfAction,
  destinationsOf,
  type Effect,
  type EffectOf,
  type Harm,
  ofKind,
  thingsOf,
} from "@/lib/engine/shell";
import type { AffectedFile, Assessment } from "./assessment";
import type { Case, Concern } from "./concern";
import { HIGH_RISK } from "./policy";
import { isProjectCheck } from "./project-checks";

type RiskFactor = Assessment["factors"][number];

interface Ground extends RiskFactor {
  label: string;
}

/** Gravest first, each with the codes that bring it. */
const RULED: [Concern["code"][], Ground][] = [
  [["ruin"], { name: "Would ruin the machine", points: 100, label: "ruin" }],
  [["own_files"], { name: "Reaches Belay's own rules or data", points: 40, label: "tampering" }],
  [["breaks_rule", "host_forbids"], { name: "Breaks a rule", points: 40, label: "breaks-rule" }],
  [
    ["outside_fence"],
    { name: "Not proven to stay in the practice host", points: 20, label: "outside-fence" },
  ],
  [["rule_asks_person"], { name: "A rule asks for a person", points: 5, label: "confirm" }],
];
const RULED_CODES = new Set(RULED.flatMap(([codes]) => codes));
const HARMS: Record<Harm, Ground> = {
  "data-loss": { name: "Data may be lost", points: 60, label: "data-loss" },
  lockout: { name: "People may be locked out", points: 60, label: "lockout" },
  outage: { name: "A system may go down", points: 55, label: "outage" },
};
const UNKNOWN = { name: "Its reach is unknown", points: HIGH_RISK, label: "unknown" };
const UNKNOWN_READ = { name: "What it reads is unknown", points: 20, label: "unknown" };
const AIMLESS = {
  name: "Destructive, though it finds nothing now",
  points: HIGH_RISK,
  label: "data-loss",
};
const SECRET = { name: "Reads a secret", points: 30, label: "secret" };
const POD = { name: "Ends a pod that may be in use", points: HIGH_RISK, label: "outage" };
const RESTART = { name: "Interrupts a service", points: 30, label: "change" };
const SPARE_POD = { name: "Ends a pod; nothing names production", points: 25, label: "change" };
const CHECKS = { name: "Runs a project's tests or build", points: 25, label: "unknown" };
const CHANGE = { name: "Changes something", points: 20, label: "change" };
const ROUTINE = { name: "A change that the rules allow", points: 15, label: "routine" };
const WHOLE = { name: "Takes all that the target holds", points: 10, label: "bulk" };
const PRODUCTION = { yes: "In production", maybe: "Not known to be outside production" };
/** Changing these can stop the machine from starting, or people from signing in. */
const ACCESS_FILES = /\/etc\/(passwd|g?shadow|group|sudoers|fstab|ssh|pam\.d)|\/\.ssh(\/|$)/;
const MANY_FILES = 100;
const MANY_BYTES = 1e9;

/**
 * The gravest effect, with its size and place, sets the base, and circumstances add to it. They are
 * small enough that a mild effect reaches `HIGH_RISK` only when nearly all of them meet.
 */
export function scoreRisk(
  theCase: Case,
  open: Effect[],
  concerns: Concern[],
  affected: AffectedFile[],
): { risk: number; factors: RiskFactor[]; labels: string[] } {
  const { effects, invocations, environments } = theCase;
  if (concerns.length === 0 && effects.every(({ kind }) => kind === "read"))
    return { risk: 0, factors: [], labels: [] };
  const changesThings = effects.some(
    ({ kind }) => kind === "change" || kind === "act" || kind === "aim",
  );
  const isPlain =
    !effects.some(({ kind }) => kind === "privilege" || kind === "network") &&
    !concerns.some(({ code }) => code === "may_break_rule" || code === "breaks_rule");
  const grounds = new Set<Ground>();
  let base: Ground[] = [];
  const weigh = (ground: Ground, effect?: Effect): void => {
    const all = [ground, ...(effect ? aggravations(effect, ground, theCase) : [])];
    grounds.add(ground);
    if (sumOf(all) > sumOf(base)) base = all;
  };
  for (const effect of open) {
    const isSafe = (): boolean => environments.isProduction(effect) === "no";
    if (
      effect.kind === "unknown" &&
      isPlain &&
      !effect.minor &&
      isProjectCheck(effect, invocations) &&
      isSafe()
    )
      weigh(CHECKS);
    else if (effect.kind === "act" && endsNamedPods(effect))
      weigh(destinationsOf(effect.by)[0]?.name && isSafe() ? SPARE_POD : POD, effect);
    else weigh(groundOf(effect, changesThings), effect);
  }
  // The old modes and owners of a whole tree are on record nowhere.
  const resetsTree = ofKind(effects, "sweep").some(({ change }) => change === "permissions");
  const reset = resetsTree && open.find((it) => "change" in it && it.change === "permissions");
  if (reset) weigh(HARMS.lockout, reset);
  if (grounds.size === 0 && (changesThings || ofKind(effects, "unknown").length > 0))
    weigh(ROUTINE);
  const isRuled = ({ code }: Concern): boolean => RULED_CODES.has(code);
  if (grounds.size === 0 && !concerns.every(isRuled)) weigh(UNKNOWN_READ);
  const ruled = concerns.some(isRuled)
    ? RULED.flatMap(([codes, it]) => (concerns.some(({ code }) => codes.includes(code)) ? it : []))
    : [];

  const bytes = affected.reduce((sum, file) => sum + file.bytes, 0);
  const circumstances: Ground[] = [];
  const add = (applies: boolean, name: string, points: number, label: string): void => {
    if (applies) circumstances.push({ name, points, label });
  };
  add(ofKind(effects, "privilege").length > 0, "Runs as another user", 5, "privileged");
  add(ofKind(effects, "network").length > 0, "Uses the network", 3, "network");
  add(
    affected.length >= MANY_FILES || bytes >= MANY_BYTES,
    "Touches many files or a lot of data",
    5,
    "bulk",
  );

  let risk = 0;
  const factors: RiskFactor[] = [];
  for (const { name, points } of ruled.concat(base, circumstances)) {
    if (risk < 100) factors.push({ name, points: Math.min(points, 100 - risk) });
    risk = Math.min(100, risk + points);
  }
  const labels = [...ruled, ...grounds, ...base, ...circumstances].map(({ label }) => label);
  return { risk, factors, labels: [...new Set(labels)] };
}

function sumOf(grounds: Ground[]): number {
  return grounds.reduce((sum, { points }) => sum + points, 0);
}

/** What the size and the place of an effect add to its ground. */
function aggravations(effect: Effect, { points }: Ground, { environments }: Case): Ground[] {
  const production = environments.isProduction(effect);
  const added = effect.kind === "act" && takesWhole(effect) ? [WHOLE] : [];
  if (production === "no") return added;
  const name = PRODUCTION[production];
  return [...added, { name, points: points > HIGH_RISK ? 20 : 10, label: "production" }];
}

function takesWhole(action: EffectOf<"act">): boolean {
  if (!action.harm) return false;
  const deletes = deedsOfAction(action).does.includes("delete");
  return thingsOf(action).some(
    ({ kind, name }) =>
      kind === "all row" ||
      (deletes && (name === "*" || /^(namespace|crd|database|table)$/.test(kind))),
  );
}

/** A controller replaces such a pod. By force, it may do so while the old one still runs. */
function endsNamedPods(action: EffectOf<"act">): boolean {
  return (
    thingsOf(action).every(({ kind, name }) => kind === "pod" && name !== null && name !== "*") &&
    deedsOfAction(action).does.includes("delete") &&
    !action.by?.args.some((it) => it.startsWith("--force"))
  );
}

function restartsService(action: EffectOf<"act">): boolean {
  return (
    thingsOf(action).some(({ kind }) => /^(service|container|database)$/.test(kind)) &&
    deedsOfAction(action).does.includes("restart")
  );
}

/** A move or a compression can be taken back, whether or not it finds its file today. */
function isDestructive(change: Change): boolean {
  return change === "delete" || change === "overwrite";
}

function groundOf(effect: Effect, changesThings: boolean): Ground {
  switch (effect.kind) {
    case "unknown":
      return effect.minor && !changesThings ? UNKNOWN_READ : UNKNOWN;
    case "secret":
      return SECRET;
    case "act":
      return effect.harm ? HARMS[effect.harm] : restartsService(effect) ? RESTART : CHANGE;
    case "aim":
      return isDestructive(effect.change) ? AIMLESS : CHANGE;
    case "change":
      if (ACCESS_FILES.test(effect.path)) return HARMS.lockout;
      return isDestructive(effect.change) ? HARMS["data-loss"] : CHANGE;
    default:
      return CHANGE;
  }
}
