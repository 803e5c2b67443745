import { onceEach } from "@/lib/base";
import { emit, unknown, type Call, type Status, type Tool } from "../context";
import type { Action, Target } from "../effects";
import { write } from "../files/change";
import { read, type ReadDepth } from "../files/read";
import { isKnown, showHoles } from "../holes";
import { optionNames, parseArguments, type Arguments, type Grammar } from "../options";
import type { Deed, Thing } from "../vocabulary";

/** What a tool does with an operand or an option's value. `opaque` is beyond Belay's sight. */
export type Role = "text" | ReadDepth | "overwrite" | "append" | "opaque";

/** What a tool does. With nothing set, it only reports. */
export interface Behaviour {
  /** The role of each operand. The last one repeats. */
  operands?: Role[];
  /** Stands in when no operand has the last role. */
  otherwise?: string;
  /** Null takes back an action, as `--dry-run` does. */
  act?: Action | null;
  /** The action, if there are more operands than `above`. */
  sets?: Action & { above?: number };
  /** What the action is done to, if that is not simply its operands. */
  names?: string[];
  targets?: Target[];
  things?: Thing[];
  network?: boolean;
  /** What it shows, if that is a secret. */
  secret?: string;
  opaque?: boolean;
  /** Its exit status is an answer, so it may well fail. */
  answers?: boolean;
}

/** A tool described as data. Listing its `flags` makes any option that is not listed unknown. */
export interface Spec extends Grammar, Behaviour {
  /** Like `flags`, but an option that is not listed is unknown only before a subcommand. */
  switches?: string;
  /** As in most Go programs, `-n=shop` is `-n shop`. */
  shortEquals?: boolean;
  /** Options whose value has a role. */
  roles?: Record<string, Role>;
  /** Options that change the behaviour. Later entries win. */
  when?: Record<string, Behaviour>;
  /** By first operand: `"start|stop"`. `*` is any other, and without it any other is unknown. */
  commands?: Record<string, Spec>;
  /** Amends the behaviour by what the arguments say. A subcommand's runs before its parent's. */
  refine?(args: Arguments, does: Behaviour, call: Call): Amendment | Promise<Amendment>;
  /** For what data cannot say. Runs after the rest, and may give the status. */
  also?(call: Call, args: Arguments): Promise<Status | undefined>;
}

type Amendment = Behaviour | undefined;

/** Tools by their names, separated by spaces. */
export type Family = Record<string, Spec | Tool>;

export const REPORTS: Spec = {};
export const OPAQUE: Behaviour = { opaque: true };

export function acts(
  verb: string,
  resource: string,
  harm?: Action["harm"],
  does?: Deed[],
): { act: Action } {
  return { act: { verb, resource, harm, ...(does && { deeds: { does } }) } };
}

/** A spec with its lists of options read, and in one shape, which keeps every use of it fast. */
interface Prepared {
  grammar: Grammar;
  behaviour: Behaviour;
  when: { options: string[]; behaviour: Behaviour }[];
  roles: { options: string[]; role: Role }[];
}

const prepare = onceEach((spec: Spec): Prepared => {
  const { when = {}, roles = {} } = spec;
  return {
    grammar: {
      values: [spec.values, ...Object.keys(roles)].join(" "),
      joined: spec.joined,
      flags: [spec.flags, spec.switches, ...Object.keys(when)].join(" "),
      ordered: spec.ordered,
      unbundled: spec.unbundled,
    },
    behaviour: behaviourOf(spec),
    when: Object.entries(when).map(([it, behaviour]) => ({ options: optionNames(it), behaviour })),
    roles: Object.entries(roles).map(([it, role]) => ({ options: optionNames(it), role })),
  };
});

const subcommandsOf = onceEach((spec: Spec): Map<string, () => Spec> => {
  const byName = new Map<string, () => Spec>();
  for (const [names, child] of Object.entries(spec.commands ?? {}).reverse()) {
    let whole: Spec | undefined;
    for (const name of names.split("|")) byName.set(name, () => (whole ??= inherit(spec, child)));
  }
  return byName;
});

const otherSubcommandOf = onceEach((spec: Spec) => inherit(spec, spec.commands?.["*"] ?? OPAQUE));

export function runSpec(
  spec: Spec,
  call: Call,
  words: string[] = call.args,
): Promise<Status | undefined> {
  if (spec.commands) {
    const { operands, strangers } = parseArguments(words, prepare(spec).grammar, true);
    // What looks like the subcommand may be the value of an option that is not listed.
    if (spec.switches !== undefined && strangers.length > 0) cannotFollow(call);
    const command = operands[0];
    if (command !== undefined) {
      const rest = words.toSpliced(words.length - operands.length, 1);
      const child = subcommandsOf(spec).get(command);
      if (child) return runSpec(child(), call, rest);
      return runSpec(otherSubcommandOf(spec), call, words);
    }
  }
  return runBehaviour(spec, call, words);
}

async function runBehaviour(spec: Spec, call: Call, words: string[]): Promise<Status | undefined> {
  const { grammar, behaviour, when, roles } = prepare(spec);
  const args = parseArguments(words, grammar);
  if (call.by) call.by.operands = args.operands;
  if (spec.shortEquals) for (const it of args.options) it.value = it.value?.replace(/^=/, "");
  const does = { ...behaviour };
  for (const it of when) if (args.hasAny(it.options)) Object.assign(does, it.behaviour);
  if (spec.refine) Object.assign(does, await spec.refine(args, does, call));
  reportBehaviour(does, call, args);
  if (args.strangers.length > 0) refuseStrangers(spec, call, args);

  let foundAll = !does.operands || (await useOperands(does, call, args.operands));
  for (const { options, role } of roles) {
    if (!args.hasAny(options)) continue;
    const values = options.flatMap((name) => args.all(name));
    if (values.length > 0 && !(await use(role, values, call))) foundAll = false;
  }
  const status = spec.also && (await spec.also(call, args));
  return status ?? (does.answers || !foundAll ? "either" : undefined);
}

function behaviourOf(spec: Spec): Record<keyof Behaviour, unknown> & Behaviour {
  const { operands, otherwise, act, sets, names, targets, things } = spec;
  const { network, secret, opaque, answers } = spec;
  return {
    operands,
    otherwise,
    act,
    sets,
    names,
    targets,
    things,
    network,
    secret,
    opaque,
    answers,
  };
}

export function cannotFollow(call: Call): undefined {
  if (call.by) call.by.isOpaque = true;
  const shown = showHoles([call.name, ...call.args.slice(0, 4)].join(" ")).slice(0, 80);
  return unknown(call, `Belay does not know all that "${shown}" does.`);
}

function reportBehaviour(does: Behaviour, call: Call, { operands }: Arguments): void {
  const action = does.act ?? (does.sets && settingOf(does.sets, operands));
  if (action) {
    const { names = operands, targets, things } = does;
    emit(call, {
      kind: "act",
      ...action,
      names: names.map(showHoles),
      ...(targets && { targets }),
      ...(things && { things }),
    });
  }
  if (does.secret) emit(call, { kind: "secret", what: does.secret });
  if (does.network) emit(call, { kind: "network" });
  if (does.opaque || (does.network && !call.args.every(isKnown))) cannotFollow(call);
}

function settingOf(
  { above = 0, ...action }: NonNullable<Behaviour["sets"]>,
  operands: string[],
): Action | undefined {
  return operands.length > above ? action : undefined;
}

/** An option that is not described, or a word that may turn into one, could do anything. */
function refuseStrangers(spec: Spec, call: Call, { strangers }: Arguments): void {
  const [stranger] = spec.flags === undefined ? strangers.filter((it) => !isKnown(it)) : strangers;
  if (stranger === undefined) return;
  if (isKnown(stranger)) return unknown(call, `Belay does not know ${call.name} ${stranger}.`);
  const isSteerable = spec.flags !== undefined || Object.values(spec.when ?? {}).some(isRisky);
  const hasRiskyRole = Object.values(spec.roles ?? {}).some(isRiskyRole);
  const why = `An argument of ${call.name} is only known once the command runs.`;
  if (isSteerable || hasRiskyRole) unknown(call, why);
}

function isRisky({ act, sets, opaque, secret, operands }: Behaviour): boolean {
  return Boolean(act ?? sets ?? opaque ?? secret ?? operands?.some(isRiskyRole));
}

function isRiskyRole(role: Role): boolean {
  return role === "overwrite" || role === "append" || role === "opaque";
}

async function useOperands(does: Behaviour, call: Call, given: string[]): Promise<boolean> {
  const roles = does.operands ?? [];
  const last = roles.length - 1;
  const operands = does.otherwise && given.length <= last ? [...given, does.otherwise] : given;
  let foundAll = true;
  for (const [index, role] of roles.entries()) {
    const words = operands.slice(index, index === last ? undefined : index + 1);
    if (words.length > 0 && !(await use(role, words, call))) foundAll = false;
  }
  return foundAll;
}

async function use(role: Role, words: string[], call: Call): Promise<boolean> {
  if (role === "opaque") cannotFollow(call);
  else if (role === "overwrite" || role === "append") {
    for (const word of words) if (word !== "-") await write(call, word, role);
  } else if (role !== "text") return read(call, words, role);
  return true;
}

/** A subcommand has its parent's options, and a behaviour of its own. */
function inherit(parent: Spec, child: Spec): Spec {
  const both = (key: "values" | "joined" | "flags" | "switches"): string | undefined =>
    (parent[key] ?? child[key]) === undefined
      ? undefined
      : `${parent[key] ?? ""} ${child[key] ?? ""}`;
  const refineBoth: Spec["refine"] = async (args, does, call) => {
    const own = await child.refine?.(args, does, call);
    return { ...own, ...(await parent.refine?.(args, { ...does, ...own }, call)) };
  };
  return {
    unbundled: parent.unbundled,
    shortEquals: parent.shortEquals,
    network: parent.network,
    also: parent.also,
    ...child,
    values: both("values"),
    joined: both("joined"),
    flags: both("flags"),
    switches: both("switches"),
    refine: child.refine && parent.refine ? refineBoth : (child.refine ?? parent.refine),
    roles: { ...parent.roles, ...child.roles },
    when: { ...child.when, ...parent.when },
  };
}
