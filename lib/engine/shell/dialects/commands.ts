// Commands that zsh or dash carries out differently from bash.
import { unknown, type WalkContext } from "../context";
import { find } from "../files/locate";
import { below } from "../paths";
import { isSystemFolder } from "../variables";
import { readsAs } from "./shell";

const NOT_IN_DASH =
  /^(\[\[|source|declare|typeset|shopt|pushd|popd|mapfile|readarray|let|builtin|function|select|coproc)$/;
const NOT_IN_ZSH = /^(shopt|mapfile|readarray)$/;
/** In dash, an assignment before one of these outlasts it. */
const SPECIAL_BUILTINS = /^([.:]|eval|exec|export|readonly|set|shift|trap|unset|local|times)$/;
const ZSH_PREFIXES = /^(noglob|nocorrect|-|repeat)$/;

/** Whether the shell refuses the command, and goes on with the next one. */
export function isRefused(name: string, args: string[], at: WalkContext): boolean {
  const isBashOnly =
    NOT_IN_DASH.test(name) ||
    /^\w+(\+|\[.*\])=/.test(name) ||
    (args[1] === "==" && /^(\[|test)$/.test(name)) ||
    (name === "read" && args.some((word) => /^-\w*[^rp]/.test(word)));
  if (isBashOnly && readsAs(at, "dash")) return true;
  // zsh's `command` looks only for programs.
  const wantsBuiltin =
    name === "command" &&
    /^(cd|pushd|popd|export|set|unset|shift|read|exit|return|break|continue)$/.test(args[0] ?? "");
  return (NOT_IN_ZSH.test(name) || wantsBuiltin) && readsAs(at, "zsh");
}

export function keepsAssignments(name: string, at: WalkContext): boolean {
  return SPECIAL_BUILTINS.test(name) && readsAs(at, "dash");
}

/** Whether `withoutZshPrefixes` has anything to look at. */
export function mayDifferInZsh(argv: string[], at: WalkContext): boolean {
  return at.scope.isAssigned("path") || ZSH_PREFIXES.test(argv[0] ?? "");
}

/** Takes off the words that zsh reads before a command, and reports a program that `path` picks. */
export async function withoutZshPrefixes(argv: string[], at: WalkContext): Promise<string[]> {
  const [name = ""] = argv;
  // The array `path` is PATH itself.
  const folders = at.scope.isAssigned("path") ? (at.scope.get("path") ?? []) : [];
  for (const folder of name.includes("/") ? [] : folders.filter((it) => !isSystemFolder(it))) {
    const isThere = (await find(at, below(folder, name), true))?.node !== undefined;
    if (isThere && readsAs(at, "zsh")) unknown(at, `Setting path changes which ${name} zsh runs.`);
  }

  const length = name === "repeat" ? 2 : ZSH_PREFIXES.test(name) ? 1 : 0;
  if (length === 0 || argv.length <= length || !readsAs(at, "zsh")) return argv;
  unknown(at, `Belay cannot follow zsh's ${name} exactly.`);
  return withoutZshPrefixes(argv.slice(length), at);
}
