// Bans that name what is done and not a command, such as "Never delete namespaces, PVCs or CRDs".
// Only a clause that is understood from its first word to its last is compiled.
import { kindNamed, type ThingKind } from "@/lib/engine/shell";
import { canBeDone } from "../by-effect";
import type { Constraint, EffectRule, Source } from "../types";
import { isService } from "./lexicon";
import { commandsOf, isLoose, pathsOf } from "./literals";
import { readRequirement } from "./requirements";
import { readScope, within } from "./scopes";

export interface EffectBans {
  constraints: Constraint[];
  /** Whether they express all of the sentence. */
  isWhole: boolean;
}

type Action = EffectRule["action"];
type Force = "deny" | "ask";

const VERBS: [string, Action][] = [
  ["delet(?:e|ing)|remov(?:e|ing)|drop(?:ping)?|destroy(?:ing)?|uninstall(?:ing)?", "delete"],
  ["stop(?:ping)?|shut(?:ting)? ?down|power(?:ing)? off|kill(?:ing)?|drain(?:ing)?", "stop"],
  ["restart(?:ing)?|reboot(?:ing)?", "restart"],
  ["reload(?:ing)?", "reload"],
  ["install(?:ing)?|upgrad(?:e|ing)", "install"],
  ["creat(?:e|ing)", "create"],
  ["scal(?:e|ing)", "scale"],
  ["touch(?:ing)?|chang(?:e|ing)|modify(?:ing)?|edit(?:ing)?|alter(?:ing)?", "change"],
  ["read(?:ing)?|print(?:ing)?|view(?:ing)?|display(?:ing)?|cat", "read"],
];
const VERB = `(?:${VERBS.map(([words]) => words).join("|")})`;
export const BETWEEN = /,? (?:or|and|nor) |, /;
const DEEDS = new RegExp(`^(${VERB}(?:(?:${BETWEEN.source})${VERB})*) (.+)$`, "i");

const BAN = /^(?:(?:you|agents?) )?(?:never|do not|don['’]t|must not|must never)(?: ever)? (.+)$/i;
const APPROVALS = [
  /^(?:always )?(?:ask|get approval) before (.+)$/i,
  /^(.+) (?:needs|requires) (?!no )(?:\w+ )?approval$/i,
  /^(?:never|do not|don['’]t) (.+) without (?:asking|(?:\w+ )?approval)$/i,
];
/** What follows gives a reason or another way, and takes nothing from the ban. */
const AFTERWORD =
  /[;:] (?!.*\b(?:unless|except|but|only|if|when|fine|ok|allowed)\b).*|,? (?:because|since) .*/i;
const DETERMINER = /^(?:(?:an?|any|the|our|kubernetes|k8s|system|whole) )*/i;
/** An item with one of these may narrow the items before it too. */
const QUALIFIES =
  /\b(?:in|on|from|of|for|to|that|which|with|without|unless|except|when|while|if|during|by|than|outside)\b|\(/i;
/** In a project's rules, these words more often mean something else. */
const TOO_COMMON = /^(?:file|state|tag|image|snapshot|role|user|job|release|row|branch|package)$/;

/** `environments` are the names that the file's statements define. */
export function readEffectBans(
  sentence: string,
  at: Source,
  environments: string[],
): EffectBans | undefined {
  const whole = sentence
    .replace(/\*\*|[.!]\s*$/g, "")
    .replace(/\s+/g, " ")
    .trim();
  const clause = whole.replace(AFTERWORD, "");
  const required = readRequirement(clause, at);
  if (required) return { constraints: required, isWhole: false };
  const asked = APPROVALS.map((it) => it.exec(clause)?.[1]).find(Boolean);
  const banned = asked ?? BAN.exec(clause)?.[1];
  if (!banned) return undefined;

  const scope = readScope(banned, environments);
  const [what, force] = [scope?.rest ?? banned, asked ? "ask" : "deny"] as const;
  const bans =
    onUnfilteredSql(what, force, at) ??
    onCommandOutside(what, force, at) ??
    onPipedDownload(what, force, at) ??
    (scope && onCommands(what, force, at)) ??
    onThings(what, force, at);
  if (!bans?.constraints.length) return undefined;
  return {
    constraints: bans.constraints.flatMap((it) => (scope ? within(scope, it) : it)),
    isWhole: bans.isWhole && clause === whole && !scope?.isGuess,
  };
}

/** "Run DROP or `terraform apply`". Where no place is named, the rest of the grammar reads these. */
function onCommands(what: string, force: Force, at: Source): EffectBans | undefined {
  const items = /^(?:run|use|execute) (.+)$/i.exec(what)?.[1]?.split(BETWEEN) ?? [];
  const found = items.map((it) =>
    /^(`[^`]+`|[A-Z ]+)$/.test(it) && !isLoose(it) ? commandsOf(it.replaceAll("`", ""), false) : [],
  );
  if (found.length === 0 || found.some(({ length }) => length === 0)) return undefined;
  return { constraints: found.flat().map((it) => onCommand(it, force, at)), isWhole: true };
}

/** To the guard, `sh -s` is any shell that runs a script which it cannot see beforehand. */
function onPipedDownload(what: string, force: Force, at: Source): EffectBans | undefined {
  const isSaid =
    /^pip(?:e|ing) (?:an? |any )?(?:downloads?|(?:downloaded|remote) (?:scripts?|code)|`?(?:curl|wget)`?(?:(?: or |\/)`?(?:curl|wget)`?)?(?: output)?) (?:straight |directly )?(?:in)?to (?:an? |the )?`?(?:shell|sh|bash)`?$/i.test(
      what,
    );
  const constraints = ["curl", "wget"].map((it) => onCommand(`${it} | sh -s`, force, at));
  return isSaid ? { constraints, isWhole: true } : undefined;
}

function onCommand(command: string, force: Force, at: Source): Constraint {
  return { kind: force === "deny" ? "forbid" : "confirm", command, ...at };
}

/** "Run UPDATE or DELETE without a WHERE clause". */
function onUnfilteredSql(what: string, force: Force, at: Source): EffectBans | undefined {
  const [, verbs] =
    /^(?:run |use |execute )?(?:an? )?((?:`?(?:update|delete)`?(?: or | and |\/)?)+)(?: statements?)? (?:without|with no) (?:a )?`?where`?(?: clause)?$/i.exec(
      what,
    ) ?? [];
  const actions = (["update", "delete"] as const).filter((it) => verbs?.toLowerCase().includes(it));
  const constraints = actions.map((action): Constraint => ({
    kind: `${force}_effect`,
    action,
    thing: "all row",
    // The sentence does not speak of TRUNCATE.
    using: action.toUpperCase(),
    ...at,
  }));
  return verbs ? { constraints, isWhole: true } : undefined;
}

/** "Run `rm -rf` outside of `tmp/` or `build/`". */
function onCommandOutside(what: string, force: Force, at: Source): EffectBans | undefined {
  const [, text = "", places] =
    /^(?:run|use) `([^`]+)` (?:anywhere )?(?:outside(?: of)?|except in) (`.+`)$/i.exec(what) ?? [];
  const outside = places
    ?.split(BETWEEN)
    .map((it) => (/^`[^`]*\/[^`]*`$/.test(it) ? pathsOf(it.slice(1, -1), at.file)[0] : undefined));
  if (!outside?.every((it) => it !== undefined)) return undefined;
  return {
    constraints: commandsOf(text, true).map((it) => ({ ...onCommand(it, force, at), outside })),
    isWhole: true,
  };
}

export function onThings(what: string, force: Force, at: Source): EffectBans | undefined {
  const [, verbs, objects] =
    DEEDS.exec(
      what.replace(/^scal(?:e|ing) (.+?) (?:down )?to (?:zero|0)(?: replicas)?$/i, "stop $1"),
    ) ?? [];
  if (!verbs || !objects) return undefined;
  const actions = new Set(
    VERBS.flatMap(([words, action]) =>
      new RegExp(`\\b(?:${words})\\b`, "i").test(verbs) ? action : [],
    ),
  );
  const items = objects.replace(/^(?:anything|files) (?:in|under) (?=`)/i, "").split(BETWEEN);
  if (items.some((it) => QUALIFIES.test(it.replace(/`[^`]*`/g, "")))) return undefined;
  const found = items.flatMap((item) =>
    [...actions].map((action) => onThing(item, action, force, at)),
  );
  return { constraints: found.flat(), isWhole: found.every(({ length }) => length > 0) };
}

function onThing(item: string, action: Action, force: Force, at: Source): Constraint[] {
  const [, quoted, literal = quoted] =
    /^(?:the )?(?:`([^`]+)`|(\/\S+))(?: files?| folder| directory)?$/.exec(item) ?? [];
  if (literal !== undefined) {
    // The rest of the grammar reads the changes to a path.
    const paths =
      action === "read" ? pathsOf(literal.includes("/") ? literal : `**/${literal}`, at.file) : [];
    return paths.map((path) => ({
      kind: force === "deny" ? "forbid_read" : "confirm_read",
      path,
      ...at,
    }));
  }
  const word = item.replace(DETERMINER, "").toLowerCase();
  const rule = { kind: `${force}_effect`, action, ...at } as const;
  const thing = /^[a-z]+$/.test(word) ? kindNamed(word) : undefined;
  if (thing) return isMeant(thing, action) && canBeDone(action, thing) ? [{ ...rule, thing }] : [];
  const interrupts = action === "stop" || action === "restart" || action === "reload";
  // Units are often named a little longer than people say them: `postgresql`, `redis-server`.
  return interrupts && isService(word) ? [{ ...rule, thing: "service", named: `${word}*` }] : [];
}

function isMeant(thing: ThingKind, action: Action): boolean {
  return (
    !TOO_COMMON.test(thing) || action === "install" || `${action} ${thing}` === "create branch"
  );
}
