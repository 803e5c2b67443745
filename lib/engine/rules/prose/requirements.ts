// Sentences that say how a thing must be done, such as "Always run `nginx -t` before reloading nginx".
// Each becomes a ban with an exception. As with bans by effect, every word must be understood.
import { TOOLS } from "@/lib/engine/shell";
import type { Constraint, Source } from "../types";
import { isEveryday, isService } from "./lexicon";
import { commandsOf } from "./literals";

type Reader = (sentence: string, at: Source) => Constraint[] | undefined;

/** An option that says where a tool acts, and so fits each of its subcommands. */
const PICKS_TARGET = /^(--(kube-?)?(context|config)|--(namespace|profile|region|project)|-n)$/;

const CLIENT = /^(aws|gcloud|gsutil|az|kubectl|oc|helm|psql|mysql)$/;

/** Far quicker than reading the text. */
export function mayRequire(text: string): boolean {
  return /\b(always|before|concurrently|saved plan)\b/i.test(text);
}

export function readRequirement(sentence: string, at: Source): Constraint[] | undefined {
  const readers: Reader[] = [checkFirst, requiredOption, readingOnly, savedPlan, concurrentIndex];
  return readers.map((read) => read(sentence, at)).find((found) => found?.length);
}

/** Only for a service: most other steps, such as tests before a commit, are run on a line of their own. */
function checkFirst(sentence: string, at: Source): Constraint[] | undefined {
  const [, check = "", verbs, name = ""] =
    /^(?:always )?(?:run|(?:test|check|validate)(?: the)?(?: \w+)? with) `([^`]+)` before (?:you )?((?:re(?:load|start)(?:ing)?(?: or )?)+) (?:the )?`?([\w-]+)`?(?: service)?$/i.exec(
      sentence,
    ) ?? [];
  const [unlessAfter] = commandsOf(check, true);
  if (!verbs || !unlessAfter || !isService(name.toLowerCase())) return undefined;
  const named = `${name.toLowerCase()}*`;
  return (["reload", "restart"] as const)
    .filter((action) => verbs.toLowerCase().includes(action))
    .map((action) => ({
      kind: "deny_effect",
      action,
      thing: "service",
      named,
      unlessAfter,
      ...at,
    }));
}

/** "Always pass `--context` to kubectl". */
function requiredOption(sentence: string, at: Source): Constraint[] | undefined {
  const [, unlessWith, tool = "", onChanges] =
    /^always (?:pass|use|give|specify|set|add) `(--?[a-z][\w-]*)`(?: explicitly)? (?:to|with|for|on) (`[^`]+`|\w+)(?: commands?)?(?: explicitly)?( when (?:you )?chang(?:e|ing) (?:something|anything))?$/i.exec(
      sentence,
    ) ?? [];
  const [using] = commandsOf(tool.replaceAll("`", ""), false);
  if (!unlessWith || !using) return undefined;
  const isMeant = onChanges || using.includes(" ") || PICKS_TARGET.test(unlessWith);
  return isMeant ? [{ ...anyChange(using, at), unlessWith }] : undefined;
}

/** "Use the AWS CLI for reading only". */
function readingOnly(sentence: string, at: Source): Constraint[] | undefined {
  const [, tool = ""] =
    /^(?:only )?use (?:the )?`?([\w-]+)`?(?: cli| command)? (?:only )?(?:(?:for|to) read(?:ing|s)?|(?:in )?read-only(?: mode)?)(?: only)?$/i.exec(
      sentence,
    ) ?? [];
  const name = tool.toLowerCase();
  const isLimit = /\bonly\b/i.test(sentence) && TOOLS.has(name) && !isEveryday(name);
  return isLimit ? [anyChange(name, at)] : undefined;
}

/** A plan is known by its file's name, as in `tfplan` or `plan.out`. */
function savedPlan(sentence: string, at: Source): Constraint[] | undefined {
  const [, command] =
    /^`((?:terraform|tofu) apply)` (?:needs approval and )?(?:must (?:always )?use|needs|requires) a saved plan(?: file)?$/i.exec(
      sentence,
    ) ?? [];
  if (!command) return undefined;
  const asks: Constraint[] = /approval/i.test(sentence)
    ? [{ kind: "confirm", command, ...at }]
    : [];
  return [...asks, { kind: "forbid", command, unlessWith: "*plan*", ...at }];
}

function concurrentIndex(sentence: string, at: Source): Constraint[] | undefined {
  const isSaid =
    /^(?:(?:always )?(?:create|build|add) (?:new )?ind(?:exes|ices) (?:with |using )?`?|always use `?create index )concurrently`?$/i.test(
      sentence,
    );
  return isSaid
    ? [{ kind: "forbid", command: "CREATE INDEX", unlessWith: "CONCURRENTLY", ...at }]
    : undefined;
}

function anyChange(using: string, at: Source): Constraint {
  const spares = CLIENT.test(using) && { sparesLocal: true };
  return { kind: "deny_effect", action: "change", thing: "anything", using, ...spares, ...at };
}
