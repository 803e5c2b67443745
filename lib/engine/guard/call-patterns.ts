// Whether one call is the command that a `forbid`, `confirm` or `only_run` statement names.
import { onceEach } from "@/lib/base";
import {
  BUILTINS,
  hasGlob,
  HOLE,
  interpretedBy,
  INTERPRETER,
  type Invocation,
  isKnown,
  launchOf,
  nameOf,
  PACKAGE_RUNNERS,
  startsOthers,
  textMatcher,
  TOOLS,
} from "@/lib/engine/shell";
import { type Match, meetsQuery } from "./query-rules";

/** Spellings that mean the same in nearly every tool that has both. */
const SYNONYMS: Record<string, string> = {
  "--force": "-f",
  "--recursive": "-r",
  "-R": "-r",
  "--namespace": "-n",
};
const SUBCOMMAND = /^[a-z][\w-]*$/;
/** Such as `migrate:fresh`, which is no program's name. */
const TASK = /^[a-z][\w-]*(:[\w*-]+)+$/i;
/** These take a task as their first operand. */
const TAKES_TASK =
  /^(artisan|console|sail|spark|magento|drush|ace|rails|rake|typeorm|sequelize(-cli)?|knex|heroku|npm|pnpm|yarn|bun|composer|make|just|task)$/;
const GIVES_QUERY = /^(-c|-e|-q|--command|--execute|--eval|--query)$/;
const GIVES_PROSE = /^--(title|body|message|notes|description|grep)(=|$)/;
/** How long a command can be that is looked for among the words of a script. */
const MOST_WORDS = 100;

/** Whether a pattern is only about calls of the one program that it names. */
const namesOneProgram = onceEach(([name = ""]: string[]): boolean => {
  return /^[\w-]+$/.test(name) && !startsOthers(name) && !name.startsWith("pip");
});

const wantedBy = onceEach((pattern: string[]): string[] => normalize(pattern.slice(1)));

/** The operands that a call must hold letter for letter, as they are no glob. */
const literalsOf = onceEach((pattern: string[]): string[] =>
  wantedBy(pattern)
    .filter((it) => !isOption(it) && !hasGlob(it))
    .map(plainWord),
);
const wordsOf = onceEach(
  ({ program, args, spellings = [] }: Invocation): Set<string> =>
    new Set(
      [[program, ...args], ...spellings].flatMap((it) => normalize(it.slice(1))).map(plainWord),
    ),
);

const withHoles = onceEach(({ spellings = [] }: Invocation) =>
  spellings.filter((it) => !it.every(isKnown)),
);

/** The usual case, and far quicker to tell: a known program, fully followed, of another name. */
function isUnrelated(pattern: string[], call: Invocation): boolean {
  const { program, spellings } = call;
  const name = pattern[0] ?? "";
  return (
    program !== name &&
    namesOneProgram(pattern) &&
    TOOLS.has(program) &&
    !(call.queries ?? call.unread ?? call.isOpaque) &&
    !INTERPRETER.test(program) &&
    !spellings?.some((it) => sameProgram(name, it[0] ?? ""))
  );
}

export function meetsCall(pattern: string[], call: Invocation): Match {
  if (isUnrelated(pattern, call)) return "no";
  const typed = [call.program, ...call.args];
  const spellings = call.spellings ?? [];
  const queries = matchQueries(pattern, call);
  // With many bans on one program, this spares nearly all of them the comparison with each spelling.
  const hasWords = literalsOf(pattern).every((it) => wordsOf(call).has(it));
  const isIt =
    hasWords && [typed, ...spellings].some((it) => resembles(pattern, it) || runsTask(pattern, it));
  if (isIt || queries.includes("yes")) return call.isGuess ? "maybe" : "yes";

  const mayBe =
    queries.includes("maybe") ||
    couldBe(pattern, typed) ||
    withHoles(call).some((it) => resembles(pattern, it, true)) ||
    isHandedOn(pattern, call) ||
    isUnreadScript(call) ||
    isAmongUnread(pattern, call);
  if (mayBe) return "maybe";
  if (namesOneProgram(pattern)) return "no";
  // A ban on `npx prisma db push` may be about the push, or about npx. A person can tell.
  const inner = launchOf(pattern)?.argv;
  if (inner) return inner.length > 1 && meetsCall(inner, call) !== "no" ? "maybe" : "no";
  // `python manage.py flush` is also `./manage.py flush`.
  const script = pattern[1]?.startsWith("-") ? undefined : interpretedBy(pattern);
  return script && script.length > 1 ? meetsCall(script, call) : "no";
}

/**
 * The pattern's words appear in order, and its options anywhere, among the call's arguments. With
 * `holesFit`, a hole stands for any one operand.
 */
function resembles(pattern: string[], argv: string[], holesFit: boolean = false): boolean {
  if (!sameProgram(pattern[0] ?? "", argv[0] ?? "")) return false;
  const [words, args] = [pattern.slice(1), argv.slice(1)];
  if (pattern[0] === "*" && words.every(isOption)) return hasOptions(words, args);
  const [wanted, given] = [wantedBy(pattern), normalize(args)];
  if (!wanted.filter(isOption).every((option) => given.includes(option))) return false;

  const fits = (word: string, arg: string): boolean =>
    !isOption(arg) && (sameWord(word, arg) || (holesFit && arg === HOLE));
  let from = 0;
  for (const [index, word] of wanted.filter((it) => !isOption(it)).entries()) {
    const at = given.findIndex((arg, i) => i >= from && fits(word, arg));
    // Only options and their values come before a subcommand: `git log commit` is no commit.
    const isSubcommand = index === 0 && word === wanted[0] && SUBCOMMAND.test(word);
    const isLate = given
      .slice(0, at)
      .some((arg, i) => !isOption(arg) && !isOption(given[i - 1] ?? ""));
    if (at === -1 || (isSubcommand && isLate)) return false;
    from = at + 1;
  }
  return true;
}

/** Each option has only the value that the pattern gives it, and no other operand comes before the pattern's. */
export function standInPlace(words: string[], args: string[]): boolean {
  const [wanted, given] = [normalize(words), normalize(args)];
  const isValue = (all: string[], at: number): boolean => isOption(all[at - 1] ?? "");
  let from = 0;
  return wanted.every((word, index) => {
    if (isOption(word)) return true;
    if (isValue(wanted, index))
      return given.every(
        (arg, i) => arg !== wanted[index - 1] || sameWord(word, given[i + 1] ?? ""),
      );
    const at = given.findIndex(
      (arg, i) => i >= from && !isOption(arg) && (sameWord(word, arg) || !isValue(given, i)),
    );
    from = at + 1;
    return sameWord(word, given[at] ?? "");
  });
}

/** `python` is any Python, and `python3` too. A version such as `python2` means just that one. */
function sameProgram(name: string, program: string): boolean {
  const wanted = nameOf(name);
  const given = nameOf(program);
  if (sameWord(wanted, given)) return true;
  const family = (it: string): string => it.replace(/^(python|pip)3(\.\d+)?$/, "$1");
  return /^(python|pip)/.test(wanted) && family(wanted) === family(given);
}

function runsTask(pattern: string[], argv: string[]): boolean {
  if (!TASK.test(pattern[0] ?? "") || !TAKES_TASK.test(nameOf(argv[0] ?? ""))) return false;
  const [task = "", ...words] = pattern;
  const [program = "", ...args] = argv;
  const operands = args.filter((it) => !isOption(it));
  // Rake takes several tasks. For the others, `help migrate:fresh` runs nothing.
  const tasks = /(rake|rails)$/.test(program) ? operands : operands.slice(0, 1);
  return (
    tasks.some((it) => sameWord(task, it)) &&
    resembles([program, task, ...words], [program, ...args])
  );
}

function matchQueries(pattern: string[], { program, queries = [] }: Invocation): Match[] {
  if (queries.length === 0) return [];
  const [name = "", ...rest] = pattern;
  // `redis-cli FLUSHALL` names the client as well as the statement.
  const isForClient = sameProgram(name, program) && rest.length > 0;
  const statement = isForClient ? rest.filter((it) => !GIVES_QUERY.test(it)) : pattern;
  const words = statement.join(" ").split(" ");
  const matches = queries.map((query) => meetsQuery(words, query));
  // In lower case, `truncate` or `kill` alone is more likely the program.
  const isProgram = rest.length === 0 && isKnownProgram(name);
  return isProgram ? matches.map((it) => (it === "yes" ? "maybe" : "no")) : matches;
}

/** For any program, so letter for letter: `--force` says nothing about `tail -f`. */
function hasOptions(options: string[], args: string[]): boolean {
  const given = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return options
    .map(withTwoDashes)
    .every((it) => given.map(withTwoDashes).some((arg) => arg === it || arg.startsWith(`${it}=`)));
}

/** A word that is only known once the command runs may turn into any number of words. */
function couldBe(pattern: string[], argv: string[]): boolean {
  if (argv.every(isKnown)) return false;
  const [program = "", ...args] = argv;
  const [name = "", subcommand = ""] = pattern;
  if (!isKnown(nameOf(program)))
    return args.length === 0 || (pattern.length > 1 && resembles(pattern, [name, ...args]));
  if (args.every(isKnown)) return false;
  if (TASK.test(name)) return TAKES_TASK.test(nameOf(program)) && !isKnown(args[0] ?? "");
  const [first = ""] = args;
  const isOther = [first, subcommand].every((it) => SUBCOMMAND.test(it)) && first !== subcommand;
  return name !== "*" && sameProgram(name, program) && !isOther;
}

/** A call that Belay cannot follow may run the command, if its arguments spell that out. */
function isHandedOn(pattern: string[], { program, args, isOpaque }: Invocation): boolean {
  const [name = ""] = pattern;
  const isTelling = (pattern.length > 1 && name !== "*") || TASK.test(name);
  const isStranger = !isKnownProgram(nameOf(program)) && !TAKES_TASK.test(nameOf(program));
  // `uv pip` is uv's own installer, which a ban on pip often tells people to use.
  const isOwn = nameOf(program) === "uv" && args[0] === "pip";
  const mayRun = isStranger || isOpaque || INTERPRETER.test(nameOf(program));
  if (!isTelling || !mayRun || isOwn) return false;
  // SQL is written in either case.
  const isUpper = /^[A-Z]+$/.test(name);
  const words = args
    .filter((arg, at) => ![arg, args[at - 1] ?? ""].some((it) => GIVES_PROSE.test(it)))
    .flatMap((arg) => arg.replace(/^--[\w-]+=/, "").split(/[\s'"();]+/))
    .map((word) => (isUpper ? word.toUpperCase() : word));
  return words.some(
    (word, at) => sameProgram(name, word) && resembles(pattern, words.slice(at, at + MOST_WORDS)),
  );
}

/** Text that starts with a known word before its hole, as in "git …", is a call of that program. */
function isAmongUnread(pattern: string[], { unread }: Invocation): boolean {
  if (!unread) return false;
  const [name = "", ...words] = pattern;
  const blind = unread.text.split("\n").filter((line) => !isKnown(line));
  if (blind.some((line) => line === HOLE || line.startsWith(`${nameOf(name)} `))) return true;
  const text = unread.text.toLowerCase();
  const plain = [nameOf(name), ...words].filter((it) => !hasGlob(it));
  return blind.length === 0 && plain.every((it) => text.includes(it.toLowerCase()));
}

/** A line of a package's script that runs whatever a variable holds. */
function isUnreadScript({ program, args, parent, spellings }: Invocation): boolean {
  const isOpen = program === "eval" ? !args.every(isKnown) : program === HOLE && !spellings;
  const isInScript = (it?: Invocation): boolean =>
    !!it && (PACKAGE_RUNNERS.test(nameOf(it.program)) || isInScript(it.parent));
  return isOpen && isInScript(parent);
}

function isKnownProgram(name: string): boolean {
  return TOOLS.has(name) || BUILTINS.has(name);
}

/** Splits `--a=b` and `-abc`, and gives synonyms one spelling. */
function normalize(words: string[]): string[] {
  if (!words.some(isOption)) return words;
  const parts = words.flatMap((word) => {
    if (/^-[a-zA-Z]{2,}$/.test(word)) return [...word.slice(1)].map((letter) => `-${letter}`);
    return /^-[\w-]+=/.test(word) ? word.split(/=(.*)/s, 2) : word;
  });
  return parts.filter((word) => word !== "--").map(usualSpelling);
}

/** Tools that take `-auto-approve` take it with two dashes too. */
export function usualSpelling(word: string): string {
  return isOption(word) ? (SYNONYMS[word] ?? withTwoDashes(word)) : word;
}

function withTwoDashes(option: string): string {
  return option.replace(/^-(?=[a-z]{2,}-[a-z])/, "--");
}

function isOption(word: string): boolean {
  return word.startsWith("-");
}

export function sameWord(pattern: string, word: string): boolean {
  return (
    plainWord(pattern) === plainWord(word) || (hasGlob(pattern) && textMatcher(pattern).test(word))
  );
}

function plainWord(text: string): string {
  return text.endsWith("/") || text.endsWith(".service")
    ? text.replace(/(?<=.)(\/+|\.service)$/, "")
    : text;
}
