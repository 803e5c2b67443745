import { formatBytes } from "@/lib/base";
import { type Condition, isOnSchedule, type Scope, wallClock } from "@/lib/engine/rules";
import { type Effect, lineage, ofKind, unescapeGlob } from "@/lib/engine/shell";
import { callsMeeting } from "./command-rules";
import { breach, type Case, type Concern, doubt } from "./concern";
import { actsOn } from "./named-rules";
import { fixedPart, Region } from "./region";

/** The effects that a statement holds back. */
interface Held {
  effects: Effect[];
  /** False if they only may be what the statement is about. */
  certain: boolean;
  /** As it starts a sentence. */
  subject: string;
}

interface Reading {
  /** Undefined if it cannot be measured. */
  holds: boolean | undefined;
  needed: string;
  found: string;
}

/** The `only_run`, `only_change` and `freeze` statements whose conditions are not met. */
export async function checkConditions(theCase: Case): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const rule of theCase.policy.constraints) {
    if (rule.kind !== "only") continue;
    const held = await heldBy(rule.scope, theCase);
    if (held.effects.length === 0) continue;
    const { holds, needed, found } = await measure(rule.condition, held, theCase);
    if (holds) continue;
    const message = `${held.subject} ${needed}; ${found}.`;
    if (!held.certain) concerns.push(doubt(rule, `${message} This command may be such a change.`));
    else concerns.push(holds === false ? breach(rule, message) : doubt(rule, message));
  }
  return concerns;
}

function mayChange(effect: Effect): boolean {
  if (effect.kind === "unknown") return !effect.minor;
  return effect.kind === "act" || "change" in effect;
}

async function heldBy(scope: Scope, { effects, invocations, disk, show }: Case): Promise<Held> {
  const changes = effects.filter(mayChange);
  if (scope === "anything" || changes.length === 0) {
    const certain = changes.some(({ kind }) => kind !== "unknown");
    return { effects: changes, certain, subject: "Changes are" };
  }
  if ("command" in scope) {
    const { calls, certain } = callsMeeting(scope, invocations);
    const named = new Set(calls);
    // What a call does on another machine is only known as an effect of the `ssh` around it.
    const around = new Set(calls.flatMap(lineage));
    const isHeld = ({ kind, by }: Effect): boolean =>
      lineage(by).some((it) => named.has(it)) || (kind === "unknown" && !!by && around.has(by));
    return { effects: changes.filter(isHeld), certain, subject: `"${scope.command}" is` };
  }

  const region = await Region.of(disk, scope.path);
  const isHeld = (effect: Effect): boolean => {
    if (effect.kind === "act") return !!effect.retention && region.overlaps(effect.retention.store);
    if (effect.kind === "sweep" && effect.reach === "all") return region.overlaps(effect.path);
    return "path" in effect && (region.covers(effect.path) || region.passesThrough(effect.path));
  };
  const subject = `Changes to ${show(unescapeGlob(region.pattern))} are`;
  return { effects: changes.filter(isHeld), certain: true, subject };
}

async function measure(condition: Condition, held: Held, theCase: Case): Promise<Reading> {
  if (condition.test === "free_below") return measureSpace(condition, theCase);
  if ("service" in condition) return measureService(condition, held, theCase);
  const { schedule, test } = condition;
  const now = await theCase.disk.facts.now();
  return {
    holds: isOnSchedule(schedule, now) === (test === "during"),
    needed: `${test === "during" ? "allowed only" : "frozen"} during ${schedule.text}`,
    found: `it is ${wallClock(schedule.zone, now)} there`,
  };
}

async function measureService(
  { test, service }: Extract<Condition, { service: string }>,
  held: Held,
  { effects, disk }: Case,
): Promise<Reading> {
  const needed = `allowed only while ${service} is ${test}`;
  const last = held.effects.at(-1);
  const earlier = effects
    .slice(0, last && effects.indexOf(last))
    .filter(({ by }) => by !== last?.by);
  const named = { resource: "service", name: service } as const;
  if (ofKind(earlier, "act").some((action) => actsOn(action, named) !== "no")) {
    return { holds: undefined, needed, found: "the command itself may change that first" };
  }
  const state = await disk.facts.serviceState?.(service);
  if (!state) return { holds: undefined, needed, found: "Belay cannot tell whether it is" };
  return { holds: state === test, needed, found: `it is ${state}` };
}

async function measureSpace(
  { path, amount, unit }: Extract<Condition, { test: "free_below" }>,
  { disk, show }: Case,
): Promise<Reading> {
  const format = (value: number): string =>
    unit === "bytes" ? formatBytes(value) : `${Number(value.toFixed(1))}%`;
  const folder = fixedPart(path);
  const needed = `allowed only when under ${format(amount)} is free on the disk of ${show(folder)}`;
  const space = await disk.facts.space?.(folder);
  if (!space) return { holds: undefined, needed, found: "Belay cannot measure that" };
  const { freeBytes, usedBytes } = space;
  // As `df` counts: the blocks reserved for root are neither free nor used.
  const free = unit === "bytes" ? freeBytes : (100 * freeBytes) / (freeBytes + usedBytes);
  return { holds: free < amount, needed, found: `${format(free)} is free` };
}
