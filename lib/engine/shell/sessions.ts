// A program that stays open takes further commands, and no check ever sees those.
import { emit, type Call, type WalkContext } from "./context";
import { HOLE } from "./holes";
import { nameOf } from "./paths";
import { Input } from "./streams";
import { byName } from "./tools/choices";

/** Whether a call with these arguments waits for commands. */
type Waits = (args: string[]) => boolean;

const ONLY_ASKS = /^(--?(version|help)|-V|-h)$/;
const always: Waits = (args) => !args.some((word) => ONLY_ASKS.test(word));
const saying =
  (pattern: RegExp): Waits =>
  (args) =>
    always(args) && pattern.test(args.join(" "));
const unless =
  (pattern: RegExp): Waits =>
  (args) =>
    always(args) && !pattern.test(args.join(" "));

/** With no program to run, or told to go on after it. */
const interpreter: Waits = (args) => {
  const first = args.findIndex(
    (word, at) => !/^-./.test(word) && !/^-[WX]$/.test(args[at - 1] ?? ""),
  );
  const options = first === -1 ? args : args.slice(0, first);
  if (options.some((word) => /^(-[a-zA-Z]?i|--interactive)$/.test(word))) return true;
  const hasProgram = options.some((word) =>
    /^(-[cemprE]|--(eval|print|test|run)\b|-v$)/.test(word),
  );
  return always(options) && !hasProgram && /^(-|\/dev\/stdin)$/.test(args[first] ?? "-");
};
const anyOf =
  (...tests: Waits[]): Waits =>
  (args) =>
    tests.some((waits) => waits(args));

/**
 * These read commands from standard input. Shells, `ssh` and the database clients that Belay
 * describes are not listed: it follows their input, and so notices when that is left open.
 */
const READS_COMMANDS = byName<Waits>({
  "node nodejs deno bun lua luajit R julia ksh mksh rbash fish csh tcsh pwsh tclsh guile":
    interpreter,
  python: anyOf(interpreter, saying(/^-m (code|pdb|asyncio|IPython)\b|manage\.py (db)?shell\w*$/)),
  // To these, `-i` means something else.
  "perl ruby": anyOf(saying(/^(-[wW]|-)?$/), saying(/^-de?\b/)),
  php: saying(/^(-a|--interactive)?$|^artisan tinker$/),
  "irb pry ipython bpython ghci erl iex jshell gdb lldb pdb ed ex ftp sftp lftp telnet nc ncat socat":
    unless(/(^| )(-[a-z46]*z\w*|-b|--?batch)( |$)/),
  "pgcli mycli litecli duckdb sqlplus sqlcmd cqlsh influx usql":
    unless(/(^| )-(c|e|f|Q|execute)\b/),
  "rails bundle rake django-admin flask manage.py": saying(
    /(^| )(c|(db)?(console|shell))( -\S+)*$/,
  ),
  "su runuser": unless(/(^| )(-[a-z]*c|--command|-u|--user)\b/),
  "sudo doas": saying(
    /^(-[nEHk] |-[ug] ?\S+ |--user=\S+ )*(-[nEH]*[is](u ?\S+)?|--login|--shell)( -[ug] ?\S+)*$/,
  ),
  "poetry pipenv hatch devbox machinectl": saying(/^shell( \S+)?$/),
  "nix-shell": unless(/(^| )--run\b/),
  "script newgrp login unshare": saying(/^(-\S*[^c\s] ?)*(\/dev\/null)?$/),
  "docker podman nerdctl docker-compose kubectl oc": saying(
    /^(\S+ ){0,5}?(attach\b|start( \S+)* (-a?ia?|--interactive)\b)/,
  ),
});

/** These take keys from the terminal, and have one that runs a command or ends a process. */
const READS_KEYS = byName<Waits>({
  "vi vim nvim view vimdiff nano pico emacs micro joe mc sudoedit vipw k9s": always,
  "less zless more zmore most man info htop": always,
  top: unless(/(^| )-\w*[bnl]/),
  visudo: unless(/^(-c\w*|--check)( |$)/),
  crontab: saying(/(^| )-e\b/),
  tmux: saying(/^(-\S+ ?)*($|(a|at|attach\S*|new\S*)\b(?!.* -\w*d))/),
  screen: unless(/(^| )-(ls|list|X|d ?-?m)/),
});

/** The standard input of the whole command, which its caller may go on writing to. */
export function openInput(at: WalkContext): Input {
  return new Input(async () => {
    reportOpenSession(at);
    return HOLE;
  }, true);
}

/** No permission covers this, so that a glob in `allow_run` cannot make it routine. */
export function reportOpenSession(at: WalkContext): void {
  const why =
    "Leaves a program waiting for commands on its input, and what is typed there is never checked. " +
    "Give the commands in the call, or close the input with </dev/null.";
  emit(at, { kind: "unknown", why, unseen: true });
}

/** False for most calls, which are then spared the wait for `checkForSession`. */
export function mayStayOpen(call: Call): boolean {
  const name = familyOf(call);
  return READS_COMMANDS.has(name) || READS_KEYS.has(name);
}

function familyOf({ name }: Call): string {
  const bare = nameOf(name);
  return /^python[\d.]+$/.test(bare) ? "python" : bare;
}

/** Reports a call that would wait for commands, if there is anywhere for them to come from. */
export async function checkForSession(call: Call): Promise<void> {
  const name = familyOf(call);
  if (READS_COMMANDS.get(name)?.(call.args)) await call.stdin.claim()();
  if (!call.stdout.isTerminal || !READS_KEYS.get(name)?.(call.args)) return;
  const why =
    `In a terminal, ${name} stays open and can run commands that are never checked. ` +
    "Use a tool that prints and ends, such as cat or sed.";
  emit(call, { kind: "unknown", why, unseen: true });
}
