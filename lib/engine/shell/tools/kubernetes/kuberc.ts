// Since 1.34, kubectl takes aliases and default flags from a file. The guard judges the call that results.
import { type Call, emit, type Status, type Tool } from "../../context";
import { find } from "../../files/locate";
import { isKnown, showHoles } from "../../holes";
import { parseArguments } from "../../options";
import { kindNamed } from "../../vocabulary";
import { spell } from "../spellings";
import { LONG_NAMES } from "./dry-run-words";
import type { Option, Preferences } from "./kuberc-file";

const MAX_BYTES = 100_000;
/** kubectl ignores an alias with one of these names. */
const BUILT_IN = new Set(
  `alpha annotate api-resources api-versions apply attach auth autoscale certificate cluster-info
  completion config cordon cp create debug delete describe diff drain edit events exec explain expose
  get help kuberc kustomize label logs options patch plugin port-forward proxy replace rollout run
  scale set taint top uncordon version wait`.split(/\s+/),
);
const HAS_SUBCOMMANDS =
  /^(apply|auth|certificate|cluster-info|config|create( secret| service| svc)?|plugin|rollout|set|top)$/;
/** The options that may stand before a subcommand, and take the next word. */
const BEFORE_SUBCOMMAND = {
  values:
    "-n|--namespace --context --kubeconfig --kuberc --request-timeout --as --as-group --as-uid --token " +
    "-v|--v -s|--server --cluster --user --cache-dir -f|--filename -k|--kustomize -o|--output -l|--selector",
};
/** An older kubectl ignores the file, so it is never believed that one of these makes a call harmless. */
const DISARMS = /^(dry-run|help|local)$/;
/** These change neither which objects a call reaches nor what becomes of them. */
const MANNERS =
  /^(output|interactive|wait|timeout|request-timeout|validate|server-side|field-manager|show-[\w-]+|v)$/;

interface Expansion {
  args: string[];
  /** A permission for the call as it is written says nothing about this one. */
  isAnotherCall: boolean;
}

/** Follows a call with the alias and the defaults of its kuberc written out. */
export async function underKuberc(call: Call, kubectl: Tool): Promise<Status | undefined> {
  const file = call.by?.elsewhere ? undefined : chooseFile(call);
  const preferences = file === undefined ? undefined : await readKuberc(call, file);
  const expansion =
    preferences && (expandAlias(call.args, preferences) ?? addDefaults(call.args, preferences));
  if (!expansion) return kubectl(call);

  const { args, isAnotherCall } = expansion;
  spell(call, [call.name, ...args]);
  call.trace.inputs.set(`kuberc ${JSON.stringify(call.args)}`, JSON.stringify(args));
  const status = await kubectl({ ...call, args });
  const changes = call.trace.effects.some((it) => it.by === call.by && it.kind === "act");
  if (isAnotherCall && changes) {
    const why = `${file} turns this call into "${showHoles([call.name, ...args].join(" "))}".`;
    emit(call, { kind: "unknown", why, unseen: true });
  }
  return status;
}

function chooseFile({ args, scope, elevated }: Call): string | undefined {
  // The shell of an agent may have more variables than its hook. Those are taken to be unset.
  const variable = (name: string): string | undefined =>
    scope.isExported(name) ? scope.get(name)?.[0] : undefined;
  if (variable("KUBERC") === "off" || variable("KUBECTL_KUBERC") === "false") return undefined;
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = own.findIndex((it) => /^--kuberc(=|$)/.test(it));
  const named = at === -1 ? undefined : (own[at]?.split(/=(.*)/s)[1] ?? own[at + 1]);
  const home = variable("HOME") ?? (elevated ? "/root" : "");
  return named || variable("KUBERC") || `${home || "."}/.kube/kuberc`;
}

async function readKuberc(call: Call, file: string): Promise<Preferences | undefined> {
  const place = isKnown(file) ? await find(call, file, true) : undefined;
  // What is hidden from Belay is hidden from a kubectl that runs as the same user.
  if (place && (!place.node || place.path === "/dev/null")) return undefined;
  const isSettled = place?.node?.type === "file" && !call.disk.overlay.touches(place.path);
  const source = isSettled ? await call.disk.facts.readText(place.path, MAX_BYTES) : undefined;
  const preferences =
    source === undefined ? undefined : (await import("./kuberc-file")).parseKuberc(source);
  const why = `Belay cannot read ${showHoles(file)}, which may change what kubectl does.`;
  if (!preferences) emit(call, { kind: "unknown", why, unseen: true });
  return preferences;
}

function expandAlias(args: string[], { aliases }: Preferences): Expansion | undefined {
  const at = args.findIndex((it) => !it.startsWith("-"));
  const alias = aliases.find(({ name }) => name === args[at]);
  if (!alias || BUILT_IN.has(findCommand(args).words[0] ?? "")) return undefined;
  const { command, options, prependArgs, appendArgs } = alias;
  const given = [...prependArgs, ...args.slice(at + 1), ...appendArgs];
  const flags = missingFrom([...args, ...given], options).map(toFlag);
  return { args: [...args.slice(0, at), ...command, ...flags, ...given], isAnotherCall: true };
}

function addDefaults(args: string[], { defaults }: Preferences): Expansion | undefined {
  const { words, end } = findCommand(args);
  // kubectl compares only the last word of a command, and knows `ns` for `namespace`.
  const nameOf = (command: string[]): string | undefined =>
    command.slice(-1).map((it) => kindNamed(it) ?? it)[0];
  const options = defaults.flatMap((it) =>
    nameOf(it.command) === nameOf(words) ? it.options : [],
  );
  const added = missingFrom(args, options);
  if (added.length === 0) return undefined;
  return {
    args: args.toSpliced(end, 0, ...added.map(toFlag)),
    isAnotherCall: added.some(({ name }) => !MANNERS.test(name)),
  };
}

/** The subcommand, such as `rollout undo`, and the place after its last word. */
function findCommand(args: string[]): { words: string[]; end: number } {
  const words: string[] = [];
  let end = 0;
  while (words.length === 0 || HAS_SUBCOMMANDS.test(words.join(" "))) {
    const { operands } = parseArguments(args.slice(end), BEFORE_SUBCOMMAND, true);
    if (operands[0] === undefined) break;
    words.push(operands[0]);
    end = args.length - operands.length + 1;
  }
  return { words, end };
}

/** Like kubectl, this takes any word that looks like the flag for the flag, even after `--`. */
function missingFrom(args: string[], options: Option[]): Option[] {
  const given = args.map((word) =>
    word.startsWith("--")
      ? word.slice(2).split("=")[0]
      : word.startsWith("-") && LONG_NAMES.get(word.charAt(1)),
  );
  return options.filter(({ name }) => !given.includes(name) && !DISARMS.test(name));
}

function toFlag({ name, value }: Option): string {
  return `--${name}=${value}`;
}
