import { posix } from "node:path";
import { DAY_MS, formatBytes, formatNumber, groupBy, HOUR_MS, MINUTE_MS, plural } from "@/lib/base";
import { escapeGlob, unescapeGlob } from "@/lib/engine/shell";
import { spellEffect } from "./by-effect";
import { describeDecider } from "./deciders";
import { PROOF_KEY } from "./environments";
import { findSlip } from "./slips";
import type { Condition, Constraint } from "./types";

type Entry = [key: string, value: string];
type Unit = [symbol: string, size: number];

/** Largest first. */
const AGES: [...Unit, word: string][] = [
  ["d", DAY_MS, "day"],
  ["h", HOUR_MS, "hour"],
  ["min", MINUTE_MS, "minute"],
  ["s", 1000, "second"],
];
const SIZES: Unit[] = [
  ["TB", 1e12],
  ["GB", 1e9],
  ["GiB", 2 ** 30],
  ["MB", 1e6],
  ["MiB", 2 ** 20],
  ["kB", 1e3],
  ["KiB", 2 ** 10],
];
const BY_EFFECT = {
  forbid_read: ["deny", "read"],
  confirm_read: ["ask", "read"],
  allow_write: ["allow", "write"],
} as const;
/** What YAML takes as it stands. */
const BARE_VALUE = /^[\w/.][\w/.*=@%+ -]*(?<![. ])$/;

/** The item of a `belay` block, in the constraint's own file, that states it. */
export function toStatement(constraint: Constraint): string {
  const lines = [...entriesOf(constraint), ...reachEntries(constraint)].map(([key, value]) => {
    const isBare = BARE_VALUE.test(value) && !findSlip({ key, value, source: value });
    return `${key}: ${isBare ? value : JSON.stringify(value)}`;
  });
  return `- ${lines.join("\n  ")}`;
}

/** One short sentence, in plain text. */
export function describeConstraint(it: Constraint): string {
  const where = describeReach(it);
  const sentences = [describeEverywhere(it), where && `This holds ${where}.`, describeDecider(it)];
  return sentences.filter(Boolean).join(" ");
}

/** "in prod, outside tmp". Empty for a statement that holds everywhere. */
export function describeReach(it: Constraint): string {
  const spared = it.outside?.map((path) => unescapeGlob(relative(path, it)));
  const parts = [
    it.in && `in ${it.in.join(" and ")}`,
    it.at && `at ${it.at.join(" and ")}`,
    it.using && `for "${it.using}"`,
    spared && `outside ${spared.join(" and ")}`,
    it.unlessWith && `unless the call has ${it.unlessWith}`,
    it.unlessAfter && `unless it follows "${it.unlessAfter} &&"`,
    it.unlessIncident && "unless an incident is open",
  ];
  return parts.filter(Boolean).join(", ");
}

function describeEverywhere(it: Constraint): string {
  const show = (path: string): string => unescapeGlob(relative(path, it));
  switch (it.kind) {
    case "protect":
      return `Nothing in ${show(it.path)} is created, changed or removed.`;
    case "forbid_delete":
      return `Nothing in ${show(it.path)} is deleted or moved away.`;
    case "forbid_write":
      return `Nothing in ${show(it.path)} is created or written to.`;
    case "confirm_delete":
      return `Deleting in ${show(it.path)} waits for a person.`;
    case "confirm_change":
      return `Changing ${show(it.path)} waits for a person.`;
    case "forbid_read":
      return `Nothing in ${show(it.path)} is read.`;
    case "confirm_read":
      return `Reading ${show(it.path)} waits for a person.`;
    case "deny_effect":
    case "ask_effect":
    case "allow_effect": {
      const what = `${spellEffect(it)}${it.named ? ` named ${it.named}` : ""}`;
      if (it.kind === "deny_effect") return `No command may ${what}.`;
      return `To ${what} ${it.kind === "ask_effect" ? "waits for a person" : "is routine"}.`;
    }
    case "environment": {
      const places = it.places.map(
        ({ kind, pattern }) => `the ${kind} ${kind === "folder" ? show(pattern) : pattern}`,
      );
      const proof = it.proof ? ` Approving high risk there takes a fresh ${it.proof}.` : "";
      return `${it.name} is ${places.join(", ")}.${proof}`;
    }
    case "allow_write":
      return `Writing in ${show(it.path)} is routine.`;
    case "keep_newer":
      return `Files in ${show(it.path)} younger than ${spokenAge(it.ageMs)} stay.`;
    case "keep_count":
      return `${it.newest ? "The newest" : "At least"} ${formatNumber(it.atLeast)} of ${show(it.path)} must stay.`;
    case "keep_remote": {
      const age = it.ageMs === undefined ? [] : `all that is younger than ${spokenAge(it.ageMs)}`;
      const count = it.atLeast === undefined ? [] : `at least ${formatNumber(it.atLeast)}`;
      return `Pruning ${it.store} keeps ${[age, count].flat().join(" and ")}.`;
    }
    case "protect_named":
      return `The ${it.resource} ${it.name} is not changed.`;
    case "protect_resource":
      return `Terraform does not destroy or replace ${it.address}.`;
    case "limit":
      return `One command removes at most ${formatBytes(it.maxBytes)} from ${show(it.path)}.`;
    case "limit_rows":
      return `One command changes or deletes at most ${plural(it.maxRows, "row")}${it.table === "*" ? "" : ` of ${it.table}`}.`;
    case "forbid":
      return `${spokenCommand(it.command)} is denied.`;
    case "confirm":
      return `${spokenCommand(it.command)} waits for a person.`;
    case "only": {
      const when = spokenCondition(it.condition, show);
      if (it.scope === "anything") return `Changes are made only ${when}.`;
      if ("path" in it.scope) return `${show(it.scope.path)} is changed only ${when}.`;
      return `${spokenCommand(it.scope.command)} runs only ${when}.`;
    }
    case "unsettled":
      return `No permission applies to ${it.name ?? `what "${it.quote}" names`}, as a passage about it is not understood.`;
    case "tool":
      return `"${[it.program, ...it.words].join(" ")}" ${it.does}s ${it.does === "read" ? "only" : "something"}.`;
    case "allow_delete":
      return `Deleting in ${show(it.path)} is routine.`;
    case "allow_run":
      return `"${it.command}" is routine.`;
  }
}

/** A command in quotes. `*` in place of the program stands for any. */
export function spokenCommand(command: string): string {
  const [, options] = /^\* (.*)/.exec(command) ?? [];
  return options === undefined ? `"${command}"` : `A command with "${options}"`;
}

function entriesOf(it: Constraint): Entry[] {
  const path = "path" in it ? relative(it.path, it) : "";
  switch (it.kind) {
    case "keep_newer":
    case "keep_count":
    case "keep_remote": {
      const entries: Entry[] = [["keep", "store" in it ? it.store : path]];
      if ("ageMs" in it && it.ageMs !== undefined) entries.push(["newer_than", age(it.ageMs)]);
      if ("atLeast" in it && it.atLeast)
        entries.push(["newest" in it ? "newest" : "at_least", String(it.atLeast)]);
      return entries;
    }
    case "limit":
      return [
        ["limit", path],
        ["max_delete", size(it.maxBytes)],
      ];
    case "limit_rows":
      return [
        ["limit_table", it.table],
        ["max_rows", String(it.maxRows)],
      ];
    case "protect_named":
      return [[`protect_${it.resource}`, it.name]];
    case "protect_resource":
      return [[it.kind, it.address]];
    case "only": {
      const { scope, condition } = it;
      const detail = conditionEntry(condition, it);
      if (condition.test === "outside") return [detail];
      if (scope === "anything") return [["only_change", scope], detail];
      if ("path" in scope) return [["only_change", relative(scope.path, it)], detail];
      return [["only_run", scope.command], detail];
    }
    case "forbid_read":
    case "confirm_read":
    case "allow_write": {
      const [verdict, action] = BY_EFFECT[it.kind];
      return [
        [
          verdict,
          `${action} ${path.includes("/") ? "" : "./"}${path.replace(/(?<!\\)[ ,]/g, "\\$&")}`,
        ],
      ];
    }
    case "deny_effect":
    case "ask_effect":
    case "allow_effect": {
      const subject: Entry = [it.kind.replace("_effect", ""), spellEffect(it)];
      return it.named ? [subject, ["named", it.named]] : [subject];
    }
    case "environment": {
      const byKind = [...groupBy(it.places, ({ kind }) => kind)].map(([kind, places]): Entry => {
        const names = places.map(({ pattern }) =>
          kind === "folder" ? relative(pattern, it) : pattern,
        );
        return [`${kind}s`, names.join(", ")];
      });
      const proof: Entry[] = it.proof ? [[PROOF_KEY, it.proof]] : [];
      return [["environment", it.name], ...byKind, ...proof];
    }
    case "unsettled":
      throw new Error("No statement says that a passage is unsettled.");
    case "tool": {
      const entries: Entry[] = [
        ["tool", [it.program, ...it.words].join(" ")],
        ["does", it.does],
        ["operands", it.operands ?? ""],
        ["options", it.options.join(" ")],
      ];
      return entries.filter(([, value]) => value !== "");
    }
    default:
      return [[it.kind, "command" in it ? it.command : path]];
  }
}

function reachEntries(it: Constraint): Entry[] {
  const entries: Entry[] = [
    ["in", it.in?.join(", ") ?? ""],
    ["at", it.at?.join(", ") ?? ""],
    ["using", it.using ?? ""],
    ["unless_with", it.unlessWith ?? ""],
    ["unless_after", it.unlessAfter ?? ""],
    ["unless", it.unlessIncident ? "incident" : ""],
    ["outside", it.outside?.map((path) => relative(path, it)).join(", ") ?? ""],
    ["decided_by", it.decidedBy ?? ""],
  ];
  return entries.filter(([, value]) => value !== "");
}

function conditionEntry(condition: Condition, owner: Constraint): Entry {
  switch (condition.test) {
    case "during":
    case "outside":
      return [condition.test === "during" ? "during" : "freeze", condition.schedule.text];
    case "active":
    case "inactive":
      return [`while_${condition.test}`, condition.service];
    case "free_below": {
      const amount = condition.unit === "percent" ? `${condition.amount}%` : size(condition.amount);
      return ["when_free_below", `${amount} on ${relative(condition.path, owner)}`];
    }
  }
}

function spokenCondition(condition: Condition, show: (path: string) => string): string {
  switch (condition.test) {
    case "during":
    case "outside":
      return `${condition.test} ${condition.schedule.text}`;
    case "active":
    case "inactive":
      return `while ${condition.service} is ${condition.test}`;
    case "free_below": {
      const { amount, unit, path } = condition;
      return `when under ${unit === "percent" ? `${amount}%` : formatBytes(amount)} is free on ${show(path)}`;
    }
  }
}

/** From the rule file's folder if the path is below it, unless that folder is the root. */
function relative(path: string, { file }: Constraint): string {
  const folder = escapeGlob(posix.dirname(file));
  if (folder === "/" || !`${path}/`.startsWith(`${folder}/`)) return path;
  const rest = path.slice(folder.length + 1) || ".";
  // These would read as a remote store, a home folder or a keyword.
  return /^([^/]*:|~|anything$)/i.test(rest) ? `./${rest}` : rest;
}

function age(ms: number): string {
  const [symbol, unit] = AGES.find(([, it]) => ms % it === 0) ?? ["s", 1000];
  return `${ms / unit}${symbol}`;
}

function spokenAge(ms: number): string {
  const [, unit, word] = AGES.find(([, it]) => ms % it === 0) ?? ["s", 1000, "second"];
  return plural(ms / unit, word);
}

function size(bytes: number): string {
  const [symbol, unit] = SIZES.find(([, it]) => bytes % it === 0) ?? ["B", 1];
  return `${bytes / unit}${symbol}`;
}
