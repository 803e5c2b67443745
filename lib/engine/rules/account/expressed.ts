// Finds the statement that says what a sentence says, so that the sentence needs no settling.
import { isScoped } from "../kinds";
import { posix } from "node:path";
import type { Steps } from "@/lib/base";
import { escapeGlob, hasGlob, isWithin, nameOf, textMatcher } from "@/lib/engine/shell";
import { coverOf, PathIndex } from "../graph/paths";
import type { Constraint } from "../types";
import { figuresAgree } from "./figures";
import { type Gist, wordsOf } from "./signs";

/** Whether the constraint leaves no permission on the thing, whatever a sentence says about it. */
export function settles(rule: Constraint, name: string, file: string): boolean {
  if (isScoped(rule)) return false;
  switch (rule.kind) {
    case "protect":
    case "confirm_change":
      return mayBePath(name) && coverOf(rule.path)(patternOf(name, file));
    case "forbid":
    case "confirm":
      return `${name} `.startsWith(`${rule.command.replace(/^\* /, "")} `);
    case "protect_named":
      return textMatcher(rule.name.toLowerCase()).test(name.toLowerCase());
    default:
      return false;
  }
}

/** Gives a test of whether any of the constraints settles a name, which does not try them all. */
export function* settledBy(
  constraints: Constraint[],
): Steps<(name: string, file: string) => boolean> {
  const sealed = new PathIndex();
  const byFirstWord = new Map<string | undefined, Constraint[]>();
  for (const it of constraints.filter((rule) => !isScoped(rule))) {
    if (it.kind === "protect" || it.kind === "confirm_change") sealed.add(it.path);
    const word = "command" in it ? it.command.replace(/^\* /, "").split(" ", 1)[0] : it.kind;
    const alike = byFirstWord.get(word) ?? [];
    alike.push(it);
    byFirstWord.set(word, alike);
    yield;
  }
  return (name, file) => {
    const isSettledAmong = (word?: string): boolean =>
      byFirstWord.get(word)?.some((it) => settles(it, name, file)) ?? false;
    if (isSettledAmong(name.split(" ", 1)[0]) || isSettledAmong("protect_named")) return true;
    return mayBePath(name) && sealed.covering(patternOf(name, file)).length > 0;
  };
}

/** Whether the statement is about all of the thing, and has the figures that the sentence has. */
export function expresses(statement: Constraint, name: string, gist: Gist, file: string): boolean {
  if (settles(statement, name, file)) return true;
  if (leavesMuch(statement)) return false;
  const reach = reachOf(statement, name, file);
  // A count is of the files that a glob picks, and over a wider path other files could meet it.
  const fits =
    statement.kind === "keep_count"
      ? reach === "same" || reach === "glob"
      : reach === "same" || reach === "wider";
  return fits && figuresAgree(statement, gist);
}

/** Whether it leaves deleting allowed, or other places, which a sentence may well be against. */
function leavesMuch(statement: Constraint): boolean {
  return isScoped(statement) || /^forbid_write$|_(read|effect)$/.test(statement.kind);
}

/** Whether the sentence has the last word of what the statement names, as "the uploads" has of `/srv/uploads`. */
export function speaksOf(statement: Constraint, gist: Gist): boolean {
  const [word] = wordsOf(nameOf(subjectOf(statement) ?? "").toLowerCase()).slice(-1);
  return (
    word !== undefined &&
    !isScoped(statement) &&
    !statement.kind.endsWith("_read") &&
    wordsOf(gist).some((it) => it.replace(/s$/, "") === word.replace(/s$/, "")) &&
    figuresAgree(statement, gist)
  );
}

/** How what the statement is about compares with the named thing. Undefined if it is something else. */
export function reachOf(
  statement: Constraint,
  name: string,
  file: string,
): "same" | "wider" | "glob" | "part" | undefined {
  const subject = subjectOf(statement);
  const about = statement.kind === "only" ? statement.scope : statement;
  if (about === "anything" || subject === undefined) return "wider";
  if (!("path" in about)) {
    if (`${name} `.startsWith(`${subject} `)) return "wider";
    return ` ${subject} `.includes(` ${name} `) ? "same" : undefined;
  }
  const pattern = patternOf(name, file);
  if (subject === pattern) return "same";
  if (isWithin(subject, pattern)) return hasGlob(subject.slice(pattern.length)) ? "glob" : "part";
  return coverOf(subject)(pattern) ? "wider" : undefined;
}

function subjectOf(statement: Constraint): string | undefined {
  const about = statement.kind === "only" ? statement.scope : statement;
  if (about === "anything") return undefined;
  if ("path" in about) return about.path;
  if ("command" in about) return about.command;
  return "store" in about ? about.store : "resource" in about ? about.name : undefined;
}

/** One that stands for a known place, as `~/logs` does not. */
function mayBePath(name: string): boolean {
  return /^[./]/.test(name) || !/\s|^[~$]/.test(name);
}

export function patternOf(name: string, file: string): string {
  return posix.resolve(escapeGlob(posix.dirname(file)), name.replace(/\/\*{1,2}$/, ""));
}
