// Gathers what the tiers are told about a waiting command.
import type { Dossier, QuotedRule, RulesToCheck } from "@/lib/agents/advisers";
import { formatBytes, formatDuration, plural, scoreRelevance } from "@/lib/base";
import { claimsMeeting, imagine } from "@/lib/engine/guard";
import {
  claimsOf,
  isRestriction,
  isRule,
  placeOf,
  type RuleSet,
  sentencesOf,
  textOf,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { type HostFacts, ofKind, targetsOf } from "@/lib/engine/shell";
import type { Context } from "@/lib/platform/context";
import type { Host, Tx } from "@/lib/platform/db";
import { freeBytesAt, machineOf } from "@/lib/platform/machines";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { readTimeZone } from "@/lib/team/spend";
import { currentCpu } from "./load";

const FILES_NAMED = 5;
const SERVICES_ASKED = 10;

/** The command and the rules are the masked ones. */
export interface Matter {
  host: Host;
  command: string;
  assessment: StoredAssessment;
  rules: RuleSet;
}

export async function describeMatter({ db, config }: Context, matter: Matter): Promise<Dossier> {
  // With the host out of reach, a tier is told that these are unknown.
  const facts = await machineOf(matter.host, config)
    .facts()
    .catch(() => undefined);
  const { host, command, assessment } = matter;
  return {
    command,
    effect: assessment.summary,
    files: describeFiles(assessment, host.cwd),
    time: await describeNow(db),
    resources: await describeResources(db, host, facts),
    services: await describeServices(matter, facts),
  };
}

export function describeFiles(assessment: StoredAssessment, cwd: string): string[] {
  const { affected, affectedCount, exact, youngestMs } = assessment;
  const files = affected.slice(0, FILES_NAMED).map(({ path, change, bytes }) => {
    const name = path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
    return `${change} ${name}, ${formatBytes(bytes)}`;
  });
  if (affectedCount > files.length)
    files.push(`and ${plural(affectedCount - files.length, "more file")}`);
  if (youngestMs) files.push(`The youngest is ${formatDuration(Date.now() - youngestMs)} old.`);
  if (!exact) files.push("It may do more than this.");
  return files;
}

export async function describeNow(db: Tx): Promise<string> {
  const now = Date.now();
  const zones = new Set(["UTC", await readTimeZone(db)]);
  return [...zones].map((zone) => describeTime(now, zone)).join(", which is ");
}

export async function findRulesToCheck(matter: Matter): Promise<RulesToCheck> {
  const { host, command, assessment, rules } = matter;
  const governed = await claimsMeeting(rules, command, host.cwd);
  // The guard saw the real disk, so it may have met a rule by way of a link.
  const met = assessment.reasons.flatMap(({ file, line }) =>
    file && line ? placeOf({ file, line }) : [],
  );
  const claims = claimsOf(rules);
  const applying = [...governed, ...claims.filter((claim) => met.includes(placeOf(claim)))];

  // Advice is not compiled, so only a reader can tell whether it bears on this command.
  const taken = new Set(applying.map(placeOf));
  const advice = rules.passages
    .filter((it) => it.constraints.length === 0 && !taken.has(placeOf(it)))
    .filter((it) => it.form !== "heading" && sentencesOf(it).some(isRule))
    .map((passage) => ({ file: passage.file, line: passage.line, text: textOf(passage) }));
  // Nor can the guard tell, where it does not see all that the command does.
  const unsettled = claims.filter(
    (it) => it.constraint && isRestriction(it.constraint) && !taken.has(placeOf(it)),
  );
  const general = [...(assessment.exact ? [] : distinct(unsettled)), ...advice];
  const scores = scoreRelevance(
    `${command} ${assessment.summary}`,
    general.map(({ text }) => text),
  );
  return {
    applying: distinct(applying),
    general: general
      .map((rule, index) => ({ rule, score: scores[index] ?? 0 }))
      .sort((a, b) => b.score - a.score)
      .map(({ rule }) => rule),
  };
}

function distinct(rules: QuotedRule[]): QuotedRule[] {
  return [...new Map(rules.map(({ file, line, text }) => [text, { file, line, text }])).values()];
}

function describeTime(ms: number, timeZone: string): string {
  const weekday = new Intl.DateTimeFormat("en", { weekday: "long", timeZone }).format(ms);
  // Swedish writes dates as ISO 8601 does.
  const clock = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short", timeZone });
  return `${weekday} ${clock.format(ms)} ${timeZone}`;
}

async function describeResources(db: Tx, { id, cwd }: Host, facts?: HostFacts): Promise<string> {
  const [cpu, free] = [await currentCpu(db, id), facts ? await freeBytesAt(cwd, facts) : null];
  return [
    cpu === undefined ? "The CPU's load is unknown." : `The CPU is at ${Math.round(cpu)}%.`,
    free === null ? "The free disk space is unknown." : `${formatBytes(free)} of disk is free.`,
  ].join(" ");
}

async function describeServices(
  { host, command, rules }: Matter,
  facts?: HostFacts,
): Promise<string[]> {
  const named = claimsOf(rules).flatMap(({ target, constraint }) => {
    if (constraint?.kind === "only" && "service" in constraint.condition) {
      return constraint.condition.service;
    }
    return target.type === "service" ? target.name : [];
  });
  const { effects } = await imagine(command, host.cwd, rules.constraints);
  const changed = ofKind(effects, "act")
    .flatMap(targetsOf)
    .flatMap(({ kind, name }) => (kind === "service" && name ? name : []));
  const services = [...new Set([...changed, ...named])];
  return Promise.all(
    services.slice(0, SERVICES_ASKED).map(async (name) => {
      const state = await facts?.serviceState?.(name);
      return maskText(state ? `${name} is ${state}.` : `The state of ${name} is unknown.`);
    }),
  );
}
