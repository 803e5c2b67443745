import { posix } from "node:path";
import { spokenCommand } from "@/lib/rules/describe";
import type { Constraint } from "@/lib/rules/types";
import type { Invocation } from "@/lib/shell/effects";
import { hasGlob, textMatcher } from "@/lib/shell/glob";
import { isKnown } from "@/lib/shell/holes";
import { simpleCommands } from "@/lib/shell/parse";
import { nameOf, parentOf } from "@/lib/shell/paths";
import { isSystemFolder } from "@/lib/shell/variables";
import { cite, type Case, type Finding } from "./finding";

type CommandRule = Extract<Constraint, { command: string }>;

/** Spellings that mean the same in nearly every tool that has both. */
const SYNONYMS: Record<string, string> = {
  "--force": "-f",
  "--recursive": "-r",
  "-R": "-r",
  "--namespace": "-n",
};

/** These fetch the program that they are given, and run it. */
const LAUNCHERS = new Set(["npx", "bunx", "pnpx", "uvx"]);

const patterns = new WeakMap<object, string[][]>();

/** The `forbid` and `confirm` statements that the command meets. */
export function checkCommandRules({ policy, invocations }: Case): Finding[] {
  return policy.constraints.flatMap((rule): Finding | [] => {
    if (rule.kind !== "forbid" && rule.kind !== "confirm") return [];
    const { calls, certain } = callsMeeting(rule, invocations);
    const quoted = spokenCommand(rule.command);
    if (calls.length === 0) return [];
    if (!certain) {
      return { ...cite(rule, `May turn out to be ${quoted} once it runs.`), verdict: "ask" };
    }
    return rule.kind === "forbid"
      ? { ...cite(rule, `${quoted} is forbidden.`), verdict: "deny", factor: "rule" }
      : {
          ...cite(rule, `${quoted} needs a person's approval.`),
          verdict: "ask",
          factor: "confirm",
        };
  });
}

/** The calls that are the statement's command, or else those that may turn out to be. */
export function callsMeeting(
  rule: { command: string },
  invocations: Invocation[],
): { calls: Invocation[]; certain: boolean } {
  const meeting = (test: typeof resembles): Invocation[] => {
    const found = patternsOf(rule).map((words) => invocations.filter((call) => test(words, call)));
    return found.every((calls) => calls.length > 0) ? found.flat() : [];
  };
  const calls = meeting(resembles);
  if (calls.length > 0) return { calls, certain: true };
  return { calls: meeting((...pair) => resembles(...pair) || couldBe(...pair)), certain: false };
}

/** Whether an `allow_run` statement names just this call. Unlike a ban, it takes no extra word. */
export function permitsCall(rule: CommandRule, { program, args }: Invocation): boolean {
  const [[name = "", ...words] = [], ...others] = patternsOf(rule);
  const isTool = !name.includes("/") || isSystemFolder(parentOf(name));
  const wanted = isTool ? nameOf(name) : posix.resolve(posix.dirname(rule.file), name);
  if (others.length > 0 || wanted !== program || words.length !== args.length) return false;
  return args.every((arg, index) => {
    const word = words[index] ?? "";
    // A glob stands for a name, not for an option or a way out of a folder.
    const isSly =
      hasGlob(word) && arg !== word && (arg.includes("..") || /^-/.test(arg) !== /^-/.test(word));
    return isKnown(arg) && !isSly && sameWord(word, arg);
  });
}

function patternsOf(rule: { command: string }): string[][] {
  const found = patterns.get(rule) ?? simpleCommands(rule.command);
  patterns.set(rule, found);
  return found;
}

/** The pattern's words appear in order, and its options anywhere, among the call's arguments. */
function resembles([name = "", ...words]: string[], { program, args }: Invocation): boolean {
  if (!sameWord(nameOf(name), nameOf(program))) {
    const at = LAUNCHERS.has(program) ? args.findIndex((it) => !isOption(it)) : -1;
    const launched = {
      program: args[at]?.replace(/(?<=.)@.*/, "") ?? "",
      args: args.slice(at + 1),
    };
    return at !== -1 && resembles([name, ...words], launched);
  }
  if (name === "*" && words.every(isOption)) return hasOptions(words, args);
  const [wanted, given] = [normalize(words), normalize(args)];
  if (!wanted.filter(isOption).every((option) => given.includes(option))) return false;

  let from = 0;
  for (const [index, word] of wanted.filter((it) => !isOption(it)).entries()) {
    const at = given.findIndex((arg, i) => i >= from && !isOption(arg) && sameWord(word, arg));
    // Only options and their values come before a subcommand: `git log commit` is no commit.
    const isSubcommand = index === 0 && word === wanted[0] && /^[a-z][\w-]*$/.test(word);
    const isLate = given
      .slice(0, at)
      .some((arg, i) => !isOption(arg) && !isOption(given[i - 1] ?? ""));
    if (at === -1 || (isSubcommand && isLate)) return false;
    from = at + 1;
  }
  return true;
}

/** For any program, so letter for letter: `--force` says nothing about `tail -f`. */
function hasOptions(options: string[], args: string[]): boolean {
  const given = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return options.every((it) => given.some((arg) => arg === it || arg.startsWith(`${it}=`)));
}

function couldBe([name = ""]: string[], { program, args }: Invocation): boolean {
  return nameOf(name) === nameOf(program) && !args.every(isKnown);
}

/** Splits `--a=b` and `-abc`, and gives synonyms one spelling. */
function normalize(words: string[]): string[] {
  const parts = words.flatMap((word) => {
    if (/^-[a-zA-Z]{2,}$/.test(word)) return [...word.slice(1)].map((letter) => `-${letter}`);
    return /^-[\w-]+=/.test(word) ? word.split(/=(.*)/s, 2) : word;
  });
  return parts
    .filter((word) => word !== "--")
    .map((word) => (isOption(word) && SYNONYMS[word]) || word);
}

function isOption(word: string): boolean {
  return word.startsWith("-");
}

function sameWord(pattern: string, word: string): boolean {
  const plain = (text: string): string => text.replace(/(?<=.)(\/+|\.service)$/, "");
  return plain(pattern) === plain(word) || (hasGlob(pattern) && textMatcher(pattern).test(word));
}
