import { unknown, type Call } from "../context";
import { write } from "../files/change";
import { find } from "../files/locate";
import { read, readInput } from "../files/read";
import { aim } from "../files/record";
import { noteCopy, place } from "../files/transfer";
import { isKnown } from "../holes";
import { parseArguments, type Arguments, type Grammar } from "../options";
import type { SedEdit } from "../watcher";
import { cannotFollow, type Family } from "./spec";

const REGEX = String.raw`/(?:\\.|\[\^?\]?[^\]/\n]*\]|[^/\\[\n])*/[IM]*`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|[+~]\d+|\$|${REGEX})`;
/** Text up to the delimiter. Versions of sed differ on a delimiter in brackets, so none is. */
const DELIMITED = String.raw`(?:\\[^]|(?!\k<end>)[^\\\n])*\k<end>`;
const PATTERN = String.raw`(?:\\[^]|\[\^?\]?(?:\[:\w+:\]|(?!\k<end>|\[[:.=])[^\]\n])*\]|(?!\k<end>)[^\\[\n])*\k<end>`;
/** One sed command that neither opens a file nor runs anything: not r, R, w, W or e. */
const HARMLESS_SED = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:\s*,\s*${ADDRESS})?)?[\s!]*(?=(?<command>.))(?:[{}]|[aic].*|#.*|` +
    String.raw`(?:[=dDgGhHnNpPxz]|[lqQ] *\d*|[:btT] *\w*|[sy](?<end>[^\\\n[\]])${PATTERN}${DELIMITED}[gpiImM\d]*)` +
    String.raw`(?=[ \t]*(?:[;}\n]|$)))[\s;]*`,
  "gy",
);
/** A string, a comment, a regular expression where an operand is due, or a slash that may open one. */
const AWK_LITERAL =
  /"(?:\\.|[^"\\\n])*"|#.*|\/(?<=(?:^|[~(,{};!&|\n])\s*\/)(?:\\.|\[[^\]/\\\n]+\]|[^/\\[\n])+\/|\/(?=.*\/)/g;
const AWK_REACHES_OUT = /\b(system|getline|ENVIRON|ARGV|SYMTAB)\b|@|(?<!\|)\|(?!\|)/;

const SCRIPT_OPTIONS: Grammar = { values: "-e|-E -I -r", joined: "-i -F -M -m", ordered: true };

/** Tools whose behaviour lies in a small program of their own. */
export const EDITORS: Family = {
  "sed gsed": {
    flags:
      "-n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -z|--null-data -u|--unbuffered --posix --follow-symlinks",
    values: "-e|--expression",
    joined: "-i|--in-place",
    roles: { "-f|--file": "content" },
    also: sed,
  },
  "awk gawk mawk nawk": {
    flags: "",
    values: "-F|--field-separator -v|--assign -i|--include",
    roles: { "-f|--file": "content" },
    ordered: true,
    also: awk,
  },
  sd: {
    flags: "-p|--preview -F|-s|--fixed-strings|--string-mode -A|--across",
    values: "-f|--flags -n|--max-replacements",
    operands: ["text", "text", "content"],
    also: async (call, args) =>
      args.has("-p") ? undefined : rewrite(call, args.operands.slice(2), undefined, true),
  },
  sponge: { flags: "", operands: ["overwrite"], when: { "-a": { operands: ["append"] } } },
  "python python2 python3 perl ruby node php lua": async (call) => {
    // To Python, `-v` starts a session.
    const asksVersion = call.name.startsWith("python") ? /^(-V|--version)$/ : /^(-v|--version)$/;
    if (asksVersion.test(call.args.join())) return undefined;
    const script = call.args.find((word) => !word.startsWith("-"));
    // An approval is then bound to the script as it was.
    if (script) await readInput(call, script);
    await read(call, call.args, "name");
    if (/^(perl|ruby)$/.test(call.name)) await editInPlace(call);
    unknown(call, `Belay cannot tell what a ${call.name} program does.`);
    return "either";
  },
};

async function sed(call: Call, args: Arguments): Promise<undefined> {
  // BSD sed takes the suffix as a word of its own: `sed -i '' …`.
  const operands =
    args.has("-i") && args.operands[0] === "" ? args.operands.slice(1) : [...args.operands];
  const script = await programOf(call, args, operands);
  if (!isKnown(script) || script.replace(HARMLESS_SED, "").trim() !== "") {
    unknown(call, "The sed script may read or write other files, or run a command.");
  }
  await read(call, operands, "content");
  if (!args.has("-i")) return;
  const edit = call.trace.watcher && {
    argv: asFilter(call, args, script, operands.length),
    env: call.scope.ownEnvironment(),
  };
  await rewrite(call, operands, args.last("-i"), args.has("--follow-symlinks"), edit);
}

/** The same edit from input to output. With `--sandbox`, sed itself refuses `r`, `w` and `e`. */
function asFilter(
  call: Call,
  args: Arguments,
  script: string,
  files: number,
): string[] | undefined {
  // After `q`, later files stay as they are, and the hold space may pass from one file to the next.
  const spansFiles = [...script.matchAll(HARMLESS_SED)].some(({ groups }) =>
    /[qQgGhHx]/.test(groups?.command ?? ""),
  );
  if (args.operands[0] === "" || (files > 1 && spansFiles)) return undefined;
  const options = ["-n", "-E", "-z", "--posix"].filter((it) => args.has(it));
  return [call.name, "--sandbox", ...options, "-e", script];
}

/** `perl -pi -e … FILES`, and the same in Ruby. */
async function editInPlace(call: Call): Promise<void> {
  const args = parseArguments(call.args, SCRIPT_OPTIONS);
  const files = args.operands.slice(args.has("-e") ? 0 : 1);
  if (args.has("-i")) await rewrite(call, files, args.last("-i"), false);
}

/** Replaces each file with its edited form. With a suffix, the old one stays under that name. */
async function rewrite(
  call: Call,
  files: string[],
  suffix: string | undefined,
  followsLinks: boolean,
  edit?: Pick<SedEdit, "argv" | "env">,
): Promise<undefined> {
  if (suffix && /[*/]/.test(suffix))
    unknown(call, `Belay cannot tell where ${call.name} puts its backups.`);
  for (const word of files) {
    const found = await find(call, word, true);
    if (found && found.absence !== "hidden" && found.node?.type !== "file") {
      aim(call, "overwrite", found.path);
      continue;
    }
    const { effects, watcher } = call.trace;
    const beforeBackup = effects.length;
    if (suffix) await place(call, word + suffix, {}, "always");
    if (found) noteCopy(call, beforeBackup, found.path);
    const since = effects.length;
    // It writes a new file and renames it, which replaces a link.
    if (followsLinks || !found?.node) await write(call, word, "overwrite");
    else await place(call, word, {}, "always");
    if (found && edit) watcher?.wrote?.(call, since, { kind: "edited", from: found.path, ...edit });
  }
}

async function awk(call: Call, args: Arguments): Promise<undefined> {
  const operands = [...args.operands];
  const program = await programOf(call, args, operands);
  if (!isKnown(program) || awkReachesOut(program)) {
    unknown(call, "The awk program may read or write other files, or run a command.");
  }
  const files = operands.filter((word) => !/^\w+=/.test(word));
  await read(call, files, "content");
  if (args.has("-i")) cannotFollow(call);
  if (args.all("-i").some((it) => /^inplace(\.awk)?$/.test(it)))
    await rewrite(call, files, undefined, false);
}

function awkReachesOut(program: string): boolean {
  // Where code cannot be told from literals, all of it is taken for code.
  const isMurky = program.match(AWK_LITERAL)?.includes("/") || program.includes("\\\n");
  const code = isMurky ? program : program.replace(AWK_LITERAL, "");
  const redirects = isMurky ? /\bprintf?\b[^]*>/ : /\bprintf?\b[^;}]*>/;
  return AWK_REACHES_OUT.test(code) || redirects.test(code);
}

/** The program from `-e` and `-f`, or else the first operand, which it takes out of the list. */
async function programOf(call: Call, args: Arguments, operands: string[]): Promise<string> {
  const parts = args.all("-e");
  for (const file of args.all("-f")) parts.push(await readInput(call, file));
  return parts.length > 0 ? parts.join("\n") : (operands.shift() ?? "");
}
