import { type Change, type Effect, type Harm, ofKind } from "@/lib/engine/shell";
import type { AffectedFile, Assessment } from "./assessment";
import type { Concern } from "./concern";
import { HIGH_RISK } from "./policy";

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
const CHANGE = { name: "Changes something", points: 20, label: "change" };
const ROUTINE = { name: "A change that the rules allow", points: 15, label: "routine" };
/** Changing these can stop the machine from starting, or people from signing in. */
const ACCESS_FILES = /\/etc\/(passwd|g?shadow|group|sudoers|fstab|ssh|pam\.d)|\/\.ssh(\/|$)/;
const MANY_FILES = 100;
const MANY_BYTES = 1e9;

/**
 * The gravest effect sets the base, and circumstances add to it. They are small enough that only a
 * grave effect or a refusal reaches `HIGH_RISK`.
 */
export function scoreRisk(
  effects: Effect[],
  open: Effect[],
  concerns: Concern[],
  affected: AffectedFile[],
): { risk: number; factors: RiskFactor[]; labels: string[] } {
  const changesThings = effects.some(({ kind }) => /change|act|aim/.test(kind));
  const grounds = new Set(open.map((effect) => groundOf(effect, changesThings)));
  // The old modes and owners of a whole tree are on record nowhere.
  const resetsTree = ofKind(effects, "sweep").some(({ change }) => change === "permissions");
  if (resetsTree && open.some((it) => "change" in it && it.change === "permissions"))
    grounds.add(HARMS.lockout);
  if (grounds.size === 0 && effects.some(({ kind }) => /change|act|aim|unknown/.test(kind)))
    grounds.add(ROUTINE);
  const isRuled = ({ code }: Concern): boolean => RULED.some(([codes]) => codes.includes(code));
  if (grounds.size === 0 && !concerns.every(isRuled)) grounds.add(UNKNOWN_READ);
  const base = [...grounds].sort((a, b) => b.points - a.points).slice(0, 1);
  const ruled = RULED.flatMap(([codes, ground]) =>
    concerns.some(({ code }) => codes.includes(code)) ? ground : [],
  );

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
  for (const { name, points } of [...ruled, ...base, ...circumstances]) {
    if (risk < 100) factors.push({ name, points: Math.min(points, 100 - risk) });
    risk = Math.min(100, risk + points);
  }
  const labels = [...ruled, ...grounds, ...circumstances].map(({ label }) => label);
  return { risk, factors, labels: [...new Set(labels)] };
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
      return effect.harm ? HARMS[effect.harm] : CHANGE;
    case "aim":
      return isDestructive(effect.change) ? AIMLESS : CHANGE;
    case "change":
      if (ACCESS_FILES.test(effect.path)) return HARMS.lockout;
      return isDestructive(effect.change) ? HARMS["data-loss"] : CHANGE;
    default:
      return CHANGE;
  }
}
