import { posix } from "node:path";
import { onceEach } from "@/lib/base";
import { type Constraint, spokenCommand } from "@/lib/engine/rules";
import {
  hasGlob,
  isHarmless,
  lineage,
  type Invocation,
  isKnown,
  isSystemFolder,
  nameOf,
  parentOf,
  simpleCommands,
} from "@/lib/engine/shell";
import { meetsCall, sameWord, standInPlace } from "./call-patterns";
import { type Case, breach, doubt, type Concern } from "./concern";
import type { Match } from "./query-rules";
import { interruptedService } from "./service-rules";

type CommandRule = Extract<Constraint, { command: string }>;
type Ban = Extract<Constraint, { kind: "forbid" | "confirm" }>;

const HARMLESS_FORM = /^(list|ls|show|status|history|--list|--help|--?dry-?run(=.*)?)$/;

const patternsOf = onceEach((rule: { command: string }) => simpleCommands(rule.command));
const bansIn = onceEach((constraints: Constraint[]) =>
  constraints.filter((it) => it.kind === "forbid" || it.kind === "confirm"),
);

/** The `forbid` and `confirm` statements that the command meets. */
export function checkCommandRules(theCase: Case): Concern[] {
  return bansIn(theCase.policy.constraints)
    .map((rule) => checkBan(rule, theCase))
    .filter((it) => it !== undefined);
}

function checkBan(rule: Ban, theCase: Case): Concern | undefined {
  const { invocations, effects } = theCase;
  const meant = rule.sparesHarmless
    ? invocations.filter((call) => !isHarmlessForm(rule, call, theCase))
    : invocations;
  const { calls, certain } = callsMeeting(rule, meant);
  const service = calls.length === 0 ? interruptedService(rule, effects) : undefined;
  if (calls.length === 0 && !service) return undefined;
  const quoted = spokenCommand(rule.command);
  if (service) return doubt(rule, `May interrupt ${service}, as ${quoted} would.`);
  if (!certain) {
    const what = calls.find(({ unread }) => unread)?.unread?.what;
    const why = what === undefined ? "" : ` Belay cannot follow ${what}.`;
    return doubt(rule, `May turn out to be ${quoted} once it runs.${why}`);
  }
  return rule.kind === "forbid"
    ? breach(rule, `${quoted} is forbidden.`)
    : { ...doubt(rule, `${quoted} needs a person's approval.`), code: "rule_asks_person" };
}

/** Whether the call only lists or rehearses, and says so in a word that the rule does not have. */
function isHarmlessForm(
  rule: CommandRule,
  call: Invocation,
  { effects, invocations }: Case,
): boolean {
  const words = rule.command.split(" ");
  return (
    !words.some((it) => HARMLESS_FORM.test(it)) &&
    call.args.some((it) => HARMLESS_FORM.test(it)) &&
    // In `kubectl exec a -- ls`, the word is another program's.
    !invocations.some(({ parent }) => parent === call) &&
    effects.every((it) => isHarmless(it) || !lineage(it.by).includes(call))
  );
}

/** The calls that are the statement's command, or else those that may turn out to be. */
export function callsMeeting(
  rule: { command: string },
  invocations: Invocation[],
): { calls: Invocation[]; certain: boolean } {
  const matches: Match[][] = [];
  for (const words of patternsOf(rule)) {
    const row = invocations.map((it) => meetsCall(words, it));
    if (!row.includes("yes") && !row.includes("maybe")) return { calls: [], certain: false };
    matches.push(row);
  }
  const meeting = (...wanted: Match[]): Invocation[] => {
    const found = matches.map((row) =>
      invocations.filter((_, at) => wanted.includes(row[at] ?? "no")),
    );
    return found.every((calls) => calls.length > 0) ? found.flat() : [];
  };
  const calls = meeting("yes");
  if (calls.length > 0) return { calls, certain: true };
  return { calls: meeting("yes", "maybe"), certain: false };
}

/** Whether an `allow_run` statement names just this call. Unlike a ban, it takes no extra word, unless it ends in `...`. */
export function permitsCall(rule: CommandRule, { program, args: given }: Invocation): boolean {
  const [pattern = [], other] = patternsOf(rule);
  if (other || programOf(pattern[0] ?? "", rule) !== program) return false;
  const written = pattern.slice(1);
  const isOpenEnded = written.at(-1) === "...";
  // It does what `cd` does, and can only stand before the subcommand, out of the dots' reach.
  const isMoved =
    /^(terraform|tofu) -chdir=/.test(`${program} ${given[0]}`) && given.every(isKnown);
  const args = isOpenEnded && isMoved && !written[0]?.startsWith("-") ? given.slice(1) : given;
  const words = isOpenEnded ? written.slice(0, -1) : written;
  if (
    isOpenEnded ? args.length < words.length || !args.every(isKnown) : args.length !== words.length
  )
    return false;
  return words.every((word, index) => {
    const arg = args[index] ?? "";
    // A glob stands for a name, not for an option or a way out of a folder.
    const isSly =
      hasGlob(word) && arg !== word && (arg.includes("..") || /^-/.test(arg) !== /^-/.test(word));
    return isKnown(arg) && !isSly && sameWord(word, arg);
  });
}

/** For a permission's `using`. A ban's loose match would take in namesakes, and words out of place. */
export function isSurelyUsing(rule: Constraint, call: Invocation): boolean {
  const using = { command: rule.using ?? "" };
  if (!callsMeeting(using, [call]).certain) return false;
  const [[name = "", ...words] = []] = patternsOf(using);
  // Otherwise it was met as a statement of SQL, or as a task.
  if (nameOf(name) !== nameOf(call.program)) return true;
  return programOf(name, rule) === call.program && standInPlace(words, call.args);
}

function programOf(name: string, { file }: Constraint): string {
  const isTool = !name.includes("/") || isSystemFolder(parentOf(name));
  return isTool ? nameOf(name) : posix.resolve(posix.dirname(file), name);
}
