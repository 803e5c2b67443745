import { emit, unknown, type WalkContext } from "./context";
import { readsAs } from "./dialects/shell";
import { HOLE, isKnown, showHoles } from "./holes";

/** Any other variable in a program's environment may make it load or run something else. */
const HARMLESS_TO_EXPORT =
  /^(LC_[A-Z]+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|NO_COLOR|CLICOLOR|DEBIAN_FRONTEND|SYSTEMD_COLORS|S_TIME_FORMAT|(?![a-z_]*(proxy|config))[a-z][a-z\d_]*)$/;
/** These only choose what a client talks to, and as whom, as its own options can. */
const CHOOSES_TARGET =
  /^(AWS_(DEFAULT_)?(PROFILE|REGION|OUTPUT)|CLOUDSDK_(CORE_PROJECT|ACTIVE_CONFIG_NAME|COMPUTE_(ZONE|REGION))|DOCKER_(HOST|CONTEXT)|COMPOSE_PROJECT_NAME|TF_(WORKSPACE|VAR_\w+)|PG(HOST|PORT|USER|DATABASE|PASSWORD|PASSFILE|SSLMODE|CONNECT_TIMEOUT)|MYSQL_(PWD|HOST|TCP_PORT)|REDISCLI_AUTH|ETCDCTL_(API|ENDPOINTS|CACERT|CERT|KEY)|RESTIC_(REPOSITORY|PASSWORD(_FILE)?)|BORG_(REPO|PASSPHRASE))$/;
const CHOSEN = "chosen by ";
const STEERS_THE_SHELL =
  /^(PATH|CDPATH|GLOB\w+|EXECIGNORE|BASH\w*|ENV|SHELLOPTS|PS4|PROMPT_COMMAND|POSIXLY_CORRECT|PWD|S?RANDOM|OPTIND|HISTCMD|SECONDS)$/;
const STEERS_ZSH = /^(argv|cdpath|fpath|FPATH|module_path|(READ)?NULLCMD|ZDOTDIR)$/;
/** Pairs of a name and what it means. */
const ZSH_TABLES = /^(commands|functions|[gs]?aliases|options|nameddirs)$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin$/;

export function isSystemFolder(path: string): boolean {
  return SYSTEM_FOLDER.test(path);
}

export function isHarmlessToExport(name: string): boolean {
  return HARMLESS_TO_EXPORT.test(name);
}

/** Any other kubeconfig can name a program to fetch its credentials with. */
export function isUsualKubeconfig(at: WalkContext, file: string): boolean {
  const usual = ["/etc/", `${at.disk.facts.env.HOME ?? HOLE}/.kube/`];
  return !file.includes("..") && usual.some((folder) => file.startsWith(folder));
}

/** A read may go to any target, but `allow_run` must not carry a change to one that a variable picks. */
export function reportChosenTargets(at: WalkContext): void {
  const { inputs, effects } = at.trace;
  if (inputs.size === 0) return;
  const names = chosenVariables(at);
  if (names.length === 0 || effects.every(({ kind }) => /^(read|network|privilege)$/.test(kind)))
    return;
  emit(at, { kind: "act", verb: "Sets", resource: "variable", names });
}

/** Those that the command has set so far to choose what a client talks to. */
export function chosenVariables({ trace }: WalkContext): string[] {
  const keys = [...trace.inputs.keys()].filter((it) => it.startsWith(CHOSEN));
  return keys.map((it) => it.slice(CHOSEN.length));
}

/** Sets a variable, or unsets it with null, and reports it if that could change what programs do. */
export function assign(at: WalkContext, name: string, values: readonly string[] | null): void {
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    return unknown(at, `Belay cannot follow the variable name ${showHoles(name)}.`);
  }
  if (at.scope.options.has(`readonly ${name}`))
    unknown(at, `Assigns to ${name}, which is read-only.`);
  const steersZsh = STEERS_ZSH.test(name) || (ZSH_TABLES.test(name) && (values?.length ?? 0) > 1);
  if (steersZsh && readsAs(at, "zsh")) unknown(at, `Setting ${name} changes what zsh does.`);
  const matters = STEERS_THE_SHELL.test(name) || (at.scope.isExported(name) && name !== "IFS");
  const value = values?.[0] ?? "";
  const chooses =
    name === "KUBECONFIG"
      ? value.split(":").every((file) => isUsualKubeconfig(at, file))
      : CHOOSES_TARGET.test(name);
  if (matters && chooses && isKnown(value)) {
    at.trace.inputs.set(CHOSEN + name, "");
  } else if (matters && !isHarmless(name, value)) {
    unknown(at, `Setting ${name} can change which programs run, or what they do.`);
  }
  at.scope.set(name, values);
}

export function assignExported(at: WalkContext, name: string, value: string): void {
  at.scope.export(name);
  assign(at, name, [value]);
}

function isHarmless(name: string, value: string): boolean {
  if (name === "PATH") return value.split(":").every(isSystemFolder);
  if (name === "KUBERC") return value === "off";
  if (name.endsWith("PAGER")) return value === "" || value === "cat";
  return isHarmlessToExport(name);
}
