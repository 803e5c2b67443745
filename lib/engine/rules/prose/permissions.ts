// What a sentence such as "Reloading nginx is fine" would allow as a statement. Prose itself never
// allows anything, so these are only offered to a person.
import { canBeDone } from "../by-effect";
import type { Constraint, Source } from "../types";
import { siblingOf } from "./constraints";
import { BETWEEN, onThings } from "./effects";
import { isSubcommand } from "./lexicon";
import { commandsOf, isLoose, pathsOf } from "./literals";
import { readScope } from "./scopes";

const PERMISSIONS = [
  /^(?:you|agents?) (?:may|can)(?: always| freely)? (?!not\b|only\b|never\b)(.+?)(?: without asking| freely)?$/i,
  /^(?:feel free|it is (?:fine|ok|safe)) to (.+?)(?: without asking)?$/i,
  /^(.+) (?:is|are) (?:always )?(?:fine|ok|okay|allowed|safe)((?: in .+)?)$/i,
];
/** Further words would name further tasks or files, or turn `git push` into a force push. */
const STAYS_EXACT = /^(make|just|task|rake|git|rm)$/;

/** Nothing, unless every word is understood. `environments` are those that the statements define. */
export function readPermission(sentence: string, at: Source, environments: string[]): Constraint[] {
  const plain = sentence
    .replace(/\*\*|[.!]\s*$/g, "")
    .replace(/\s+/g, " ")
    .replace(/ (?:whenever you (?:like|want|need to)|at any time|any ?time) ?$/i, "")
    .replace(/^(.+) (?:may|can) be (?:deleted|removed)$/i, "you may delete $1")
    .replace(/\b(?:clear|clear out|clean out|empty) (?=`[^` ]*\/`$)/i, "delete in ")
    .trim();
  const [, place = "", clause = plain] = /^((?:in|on) \S+?),? (you .+)$/i.exec(plain) ?? [];
  const [, deed, after = ""] = PERMISSIONS.map((it) => it.exec(clause)).find(Boolean) ?? [];
  if (!deed) return [];
  const words = `${deed}${after} ${place}`.trim();
  const scope = readScope(words, environments);
  if (scope && !scope.reach.in) return [];

  const what = scope?.rest ?? words;
  const isTotal = /^do (?:anything|what(?:ever)? you (?:like|want))$/i.test(what);
  const found: Constraint[] =
    isTotal && scope
      ? [{ kind: "allow_effect", action: "change", thing: "anything", ...at }]
      : [...onCommands(what, at), ...onFolders(what, at), ...onDeeds(what, at)];
  return found.map((it) => ({ ...it, ...scope?.reach }));
}

/** "Run `make test` or `make lint`", also with the list in brackets after a few words. */
function onCommands(what: string, at: Source): Constraint[] {
  const [, list = ""] =
    /^(?:(?:run|running|use|using) (?:[a-z ]+\()?)?(`.+`)\)?$/i.exec(what) ?? [];
  const commands: string[] = [];
  for (const item of list.split(BETWEEN)) {
    const text = /^`([^`]+)`$/.exec(item)?.[1] ?? "";
    const found = commandsOf(siblingOf(commands.at(-1) ?? "", text) ?? text, false);
    if (found.length === 0 || isLoose(text)) return [];
    commands.push(...found);
  }
  return commands.map((it) => ({
    kind: "allow_run",
    command: takesMoreWords(it) ? `${it} ...` : it,
    ...at,
  }));
}

/** After an operand, further words name further things: `systemctl reload nginx sshd`. */
function takesMoreWords(command: string): boolean {
  const [program = "", subcommand, ...rest] = command.split(" ");
  if (subcommand === undefined) return true;
  return rest.length === 0 && isSubcommand(subcommand) && !STAYS_EXACT.test(program);
}

function onFolders(what: string, at: Source): Constraint[] {
  const [, verb, folder = ""] =
    /^(delet|remov|writ)(?:e|ing) (?:(?:anything|everything|files) )?(?:in|under|to) `([^`]*\/[^`]*)`$/i.exec(
      what,
    ) ?? [];
  const kind = verb?.toLowerCase() === "writ" ? "allow_write" : "allow_delete";
  return pathsOf(folder, at.file).map((path) => ({ kind, path, ...at }));
}

function onDeeds(what: string, at: Source): Constraint[] {
  const { constraints = [], isWhole } = onThings(what, "deny", at) ?? {};
  return (isWhole ? constraints : []).flatMap((it): Constraint | [] => {
    if (it.kind !== "deny_effect" || it.action === "read") return [];
    // A ban on editing takes in deleting, and one on a unit those with a longer name. A permission does not.
    const action = it.action === "change" ? "update" : it.action;
    const named = it.named && { named: it.named.replace("*", "") };
    return canBeDone(action, it.thing) ? { ...it, kind: "allow_effect", action, ...named } : [];
  });
}
