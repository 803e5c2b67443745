import type { Arguments, Grammar } from "./options";

/**
 * A tool that the guard runs for real, to learn which files a command selects. The grammar is
 * closed: a call with any other option is not run. Nothing here may write, execute or wait.
 */
interface Lister extends Grammar {
  /** What the operands are: paths to describe, plain text, or a file to read in place of input. */
  takes: "paths" | "text" | "input";
  /** How many leading operands are a pattern or program. */
  script?(args: Arguments): number;
  accepts?(args: Arguments): boolean;
}

const SED_ADDRESS = String.raw`(\d+|\$|/[^/\\[\n]*/)`;
const SED_SUBSTITUTION = String.raw`s([/|#,])((?!\4)[^\\[\n]|\\.|\[\^?[\w .-]+\])*\4((?!\4)[^\\\n]|\\.)*\4g?`;
const SED_STEP = new RegExp(
  `^(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?(!?[dpq]|${SED_SUBSTITUTION})$`,
);
/** An optional comparison, then an optional print of fields. */
const AWK_PROGRAM =
  /^(?:NR|NF|\$\d+|\$NF|\d+|[<>=!]=|[<>%]|&&|\s)*(?:\{\s*print(?:\s*,?\s*\$(?:\d+|NF))*[\s;]*\})?\s*$/;

const ends: Lister = {
  takes: "input",
  values: "-n|--lines -c|--bytes",
  flags: "-# -z|--zero-terminated -q",
};
const unlessGiven = (args: Arguments): number => (args.has("-e") ? 0 : 1);

export const LISTERS = new Map<string, Lister>(
  Object.entries({
    ls: {
      takes: "paths",
      flags:
        "-1 -a|--all -A|--almost-all -d|--directory -t -r|--reverse -S -c -u -U -v -X -p -F -l -h " +
        "-R|--recursive -n -g -o -s -i --sort --time --time-style --color --zero",
    },
    du: { takes: "paths", flags: "-a -s -h -k -m -b -x -0", values: "-d|--max-depth" },
    stat: { takes: "paths", values: "-c|--format --printf -f" },
    readlink: { takes: "paths", flags: "-f -e -m -n" },
    realpath: { takes: "paths", flags: "-e -m -s" },
    basename: { takes: "text", flags: "-a", values: "-s" },
    dirname: { takes: "text" },
    seq: { takes: "text", flags: "-w", values: "-f -s" },
    printf: {
      takes: "text",
      ordered: true,
      // The program and bash's builtin agree on these conversions.
      accepts: ({ operands: [format = ""] }) =>
        !format.replace(/%(%|-?\d{0,3}[sd])/g, "").includes("%"),
    },
    date: {
      takes: "text",
      flags: "-u|--utc",
      joined: "-I|--iso-8601 -v",
      values: "-d|--date",
      // Any other operand sets the clock, and so does a number after -d on BSD.
      accepts: (args) =>
        args.operands.every((word) => word.startsWith("+")) &&
        args.all("-d").every((it) => /[^\d\s+-]/.test(it)),
    },
    cat: { takes: "input" },
    tac: { takes: "input" },
    head: ends,
    tail: { ...ends, flags: `${ends.flags} -r` },
    wc: { takes: "input", flags: "-l -c -w" },
    uniq: { takes: "input", flags: "-c -d -u -i -z" },
    cut: {
      takes: "input",
      values: "-d|--delimiter -f|--fields -c|--characters -b",
      flags: "-s -z|--zero-terminated",
    },
    tr: { takes: "input", flags: "-d -s -c", script: ({ operands }) => operands.length },
    sort: {
      takes: "input",
      values: "-k|--key -t|--field-separator",
      flags:
        "-r|--reverse -n|--numeric-sort -h|--human-numeric-sort -V|--version-sort -u|--unique " +
        "-z|--zero-terminated -g -f -b -s -M",
    },
    grep: {
      takes: "input",
      values: "-e|--regexp -m",
      flags: "-v|--invert-match -E -F -P -i -w -x -o -z -c",
      script: unlessGiven,
    },
    sed: {
      takes: "input",
      values: "-e",
      flags: "-n -E -r -z",
      script: unlessGiven,
      accepts: (args) =>
        (args.has("-e") ? args.all("-e") : args.operands.slice(0, 1)).every((it) =>
          SED_STEP.test(it),
        ),
    },
    awk: {
      takes: "input",
      values: "-F",
      ordered: true,
      script: () => 1,
      accepts: ({ operands: [program = "?"] }) => program.length < 200 && AWK_PROGRAM.test(program),
    },
  } satisfies Record<string, Lister>),
);
