import { inDoubt, print, unknown, type Call, type Status, type Tool } from "../context";
import { mayBe } from "../dialects/shell";
import { write } from "../files/change";
import { read } from "../files/read";
import { HOLE } from "../holes";
import type { Arguments } from "../options";
import { fixed } from "../streams";
import { assign } from "../variables";
import { test } from "../walk/conditions";
import { OPAQUE, REPORTS, type Family, type Spec } from "./spec";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\\": "\\" };
const PATTERN_GIVEN = "-e|--regexp -f|--file";
const GREP: Spec = {
  values:
    "-e|--regexp -m|--max-count -A|--after-context -B|--before-context -C|--context " +
    "-d|--directories -D|--devices --include --exclude --exclude-dir --label",
  roles: { "-f|--file --exclude-from": "content" },
  operands: ["text", "content"],
  answers: true,
  when: { [PATTERN_GIVEN]: { operands: ["content"] } },
};

export const TEXT: Family = {
  "cat tac nl rev zcat gzcat bzcat xzcat zstdcat lz4cat more strings od hexdump expand unexpand fold fmt pr":
    { operands: ["content"] },
  "md5sum md5 sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum": {
    operands: ["name"],
    answers: true,
  },
  "head tail": { values: "-n|--lines -c|--bytes --pid", operands: ["content"] },
  wc: { roles: { "--files0-from": "content" }, operands: ["name"] },
  cut: { values: "-d|--delimiter -f|--fields -c|--characters -b|--bytes", operands: ["content"] },
  "paste column comm join tsort look colrm zmore": { operands: ["content"] },
  "base64 base32": {
    values: "-w",
    roles: { "-o|--output": "overwrite", "--input": "content" },
    operands: ["content"],
  },
  "less zless": {
    roles: {
      "-o|--log-file -O|--LOG-FILE": "overwrite",
      "-k|--lesskey-file --lesskey-src --lesskey-content": "opaque",
    },
    operands: ["content"],
    also: async (call, { operands }): Promise<undefined> => {
      if (operands.some((word) => /^\+(?![FG\d]*$)/.test(word)))
        unknown(call, "less is given commands to run.");
    },
  },
  sort: {
    values: "-k|--key -t|--field-separator -S|--buffer-size -T|--temporary-directory --parallel",
    roles: { "-o|--output": "overwrite", "--compress-program --files0-from": "opaque" },
    operands: ["content"],
  },
  uniq: {
    values: "-f|--skip-fields -s|--skip-chars -w|--check-chars",
    operands: ["content", "overwrite"],
  },
  shuf: {
    values: "-n|--head-count -i|--input-range",
    roles: { "-o|--output": "overwrite" },
    operands: ["content"],
  },
  iconv: {
    values: "-f|--from-code -t|--to-code",
    roles: { "-o|--output": "overwrite" },
    operands: ["content"],
  },
  xxd: {
    unbundled: true,
    values: "-l|-len -s|-seek -c|-cols -g|-groupsize -o -n|-name",
    operands: ["content", "overwrite"],
  },
  "cmp zcmp": { operands: ["content"], answers: true },
  diff: {
    values: "-x|--exclude -I|--ignore-matching-lines -W|--width -U -C --label",
    roles: { "--from-file --to-file": "linked-tree" },
    operands: ["linked-tree"],
    answers: true,
  },

  "grep egrep fgrep zgrep zegrep bzgrep xzgrep zstdgrep": {
    ...GREP,
    when: { ...GREP.when, "-r|--recursive -R|--dereference-recursive": {} },
    also: searchFolders,
  },
  rg: {
    values: "-e|--regexp -g|--glob -t|--type -T|--type-not -m|--max-count -A -B -C -r|--replace",
    roles: { "-f|--file": "content", "--pre --hostname-bin": "opaque" },
    operands: ["text", "linked-tree"],
    otherwise: ".",
    answers: true,
    when: { [PATTERN_GIVEN]: { operands: ["linked-tree"] }, "--files": { operands: ["name"] } },
  },
  jq: {
    operands: ["text", "content"],
    when: { "-f|--from-file": { operands: ["content"] } },
    answers: true,
    also: async (call, { operands }): Promise<undefined> => {
      const isReaching = operands.some((it) => /\$ENV|(?<![.\w"])(env|import|include)\b/.test(it));
      if (isReaching) unknown(call, "The jq program reads the environment or other files.");
    },
  },
  yq: {
    flags: "-r -P -C -M -e -N -j",
    values: "-o|--output-format -p|--input-format -I|--indent",
    operands: ["content"],
    answers: true,
    when: { "-i|--inplace|--in-place": OPAQUE },
    also: async (call, args): Promise<undefined> => {
      const { operands } = args;
      // The expression may be left out. One yq edits the first file, and the other edits them all.
      const words = operands.slice(/^(e|ea|eval|eval-all)$/.test(operands[0] ?? "") ? 1 : 0);
      const edited = args.has("-i") ? words.slice(words.length > 1 ? 1 : 0) : [];
      for (const [at, file] of edited.entries())
        await write(at > 0 ? inDoubt(call) : call, file, "overwrite");
      if (
        operands.some((it) =>
          /\$ENV|(?<![.\w"])((str)?env\w*|load\w*|eval\b.|system|import|include)\b/.test(it),
        )
      )
        unknown(call, "The yq program reads the environment or other files.");
    },
  },
  "dos2unix unix2dos mac2unix unix2mac": { flags: "-k -q", operands: ["overwrite"] },
  "csplit patch": OPAQUE,

  "tr seq yes expr bc numfmt factor sleep cal clear tput": REPORTS,
  "true :": silently("succeeds"),
  false: silently("fails"),
  "test [": async (call) => {
    print(call, fixed(""));
    const isClosed = call.name === "[" && call.args.at(-1) === "]";
    const status = await test(isClosed ? call.args.slice(0, -1) : call.args, call);
    return call.name === "[" && !isClosed ? "either" : status;
  },
  echo,
  printf: async (call): Promise<undefined> => {
    const [first = "", name = HOLE] = call.args;
    // Both `-v` and `%n` assign to a variable, whose name bash evaluates.
    if (first.startsWith("-v")) assign(call, first.slice(2) || name, [HOLE]);
    if (first.startsWith(HOLE) || /%[-\d.]*n/.test(first)) assign(call, HOLE, [HOLE]);
  },
};

function silently(status: Status): Tool {
  return async (call) => {
    print(call, fixed(""));
    return status;
  };
}

async function echo(call: Call): Promise<undefined> {
  const start = call.args.findIndex((word) => !/^-[neE]+$/.test(word));
  const flags = call.args.slice(0, start === -1 ? undefined : start).join("");
  const text = start === -1 ? "" : call.args.slice(start).join(" ");
  // Shells differ on backslashes, and sh prints options other than -n.
  const isOpen = text.includes("\\") || /[eE]/.test(flags);
  const printed = isOpen
    ? ((call.trace.watcher && echoed(call, flags, text)) ?? text + HOLE)
    : text;
  print(call, fixed(printed + (flags.includes("n") ? "" : "\n")));
}

/** For a diff: what `echo` makes of the common escapes, where the shell leaves no doubt. */
function echoed(call: Call, flags: string, text: string): string | undefined {
  if (mayBe(call, "dash") || flags.includes("E")) return undefined;
  if (!flags.includes("e")) return call.shell === "bash" ? text : undefined;
  return text.replace(/\\(.?)/gs, (_, letter: string) => ESCAPES[letter] ?? HOLE);
}

async function searchFolders(call: Call, args: Arguments): Promise<undefined> {
  const recurses =
    args.has("-r", "-R") || args.all("-d").some((action) => action.startsWith("rec"));
  const paths = args.operands.slice(args.has("-e", "-f") ? 0 : 1);
  if (recurses)
    await read(call, paths.length > 0 ? paths : ["."], args.has("-R") ? "linked-tree" : "tree");
}
