import { branchesOf, print, unknown, type WalkContext, type Branches } from "../context";
import {
  isRefused,
  keepsAssignments,
  mayDifferInZsh,
  withoutZshPrefixes,
} from "../dialects/commands";
import { readsAs } from "../dialects/shell";
import { HOLE } from "../holes";
import type { Syntax } from "../parse";
import { mergeAll, type Scope } from "../scope";
import { fixed } from "../streams";
import { noteSwitch } from "../tools/git/state";
import { assign } from "../variables";
import { expandText, expandWords, isPlain } from "../words/expand";
import { BUILTINS } from "./builtins";
import { markEmptying, mayNotOpen, printsNothing, redirect } from "./redirects";

const DECLARES = /^(export|local|declare|typeset|readonly)$/;
const STANDS_ALONE = /^(command|builtin)$/;

/** One simple command: its words, redirects and assignments, then the call itself. */
export async function walkCommand(node: Syntax.Command, from: WalkContext): Promise<Branches> {
  const argv = plainArguments(node) ?? (await argumentsOf(node, from));
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const earlier = from.trace.effects.length;
  const at = node.redirects.length > 0 ? await redirect(node.redirects, from) : from;
  if (at.stdout !== from.stdout && printsNothing(argv))
    markEmptying(from.trace.effects.slice(earlier));
  const mayFailToOpen = node.redirects.some(mayNotOpen);

  if (argv.length === 0) {
    for (const assignment of assignments) await walkAssignment(assignment, at);
    // `$(< file)` is bash's short form of `$(cat file)`.
    if (!node.name && at.stdin !== from.stdin) print(at, at.stdin.claim());
    const runsCommands = assignments.some(({ text }) => /\$\(|`/.test(text));
    return branchesOf(runsCommands || mayFailToOpen ? "should-succeed" : "succeeds", at.scope);
  }

  const before = at.scope;
  const scope = assignments.length > 0 || mayFailToOpen ? before.fork() : before;
  for (const assignment of assignments) {
    scope.export(assignment.name);
    await walkAssignment(assignment, { ...at, scope });
  }
  if (argv[0] === "exec" && argv.length === 1) {
    print(from, fixed(HOLE));
    if (at.stdin !== from.stdin) from.stdin.claim();
  }
  const words = mayDifferInZsh(argv, at) ? await withoutZshPrefixes(argv, at) : argv;
  const branches = await dispatch(words, scope === before ? at : { ...at, scope });
  if (assignments.length > 0 && !keepsAssignments(argv[0] ?? "", at)) {
    for (const after of new Set([branches.ok, branches.fail]))
      for (const { name } of assignments) after?.restore(name, before);
  }
  return mayFailToOpen ? { ...branches, fail: mergeAll([branches.fail, before]) } : branches;
}

/** Undefined if any word has to be expanded. */
function plainArguments({ name, args }: Syntax.Command): string[] | undefined {
  if (!name || !isPlain(name)) return undefined;
  const words = [name.value];
  for (const arg of args) {
    if (arg.type !== "Word" || !isPlain(arg)) return undefined;
    words.push(arg.value);
  }
  return words;
}

async function argumentsOf(node: Syntax.Command, at: WalkContext): Promise<string[]> {
  const words: string[] = [];
  for (const arg of node.name ? [node.name, ...node.args] : node.args) {
    if (arg.type === "Word") {
      for (const word of isPlain(arg) ? [arg.value] : await expandWords([arg], at))
        words.push(word);
    } else if (arg.value.type === "Word" && !arg.append && !arg.index) {
      words.push(`${arg.name}=${await expandText(arg.value, at)}`);
    } else {
      if (!DECLARES.test(node.name?.value ?? "")) unknown(at, `Belay cannot follow ${arg.text}.`);
      await walkAssignment(arg, { ...at, scope: at.scope.fork() });
      words.push(`${arg.name}=${HOLE}`);
    }
  }
  return words;
}

async function walkAssignment(node: Syntax.Assignment, at: WalkContext): Promise<void> {
  const old = node.append ? (at.scope.get(node.name) ?? []) : [];
  if (node.value.type === "ArrayValue") {
    const { elements } = node.value;
    if (elements.some(({ text }) => text.startsWith("[")))
      unknown(at, `Belay cannot follow ${node.text}.`);
    at.scope.markArray(node.name);
    return assign(at, node.name, [...old, ...(await expandWords(elements, at))]);
  }
  const value = await expandText(node.value, at);
  if (node.index && !/^\d+$/.test(node.index.text))
    unknown(at, `Belay cannot follow ${node.text}.`);
  const rest = at.scope.get(node.name)?.slice(1) ?? [];
  // In zsh a plain value replaces a whole array, and `+=` adds an item.
  if (at.scope.isArray(node.name) && !node.index && readsAs(at, "zsh"))
    return assign(at, node.name, [...old, value]);
  assign(at, node.name, node.index ? [HOLE] : [(old[0] ?? "") + value, ...rest]);
}

async function dispatch(
  argv: string[],
  at: WalkContext,
  skipFunctions: boolean = false,
): Promise<Branches> {
  const name = argv[0] ?? "";
  const args = argv.slice(1);
  const defined = skipFunctions ? undefined : at.scope.functions.get(name);
  if (defined) return callFunction(defined, args, at);
  if (defined === null)
    unknown(at, `What ${name} means depends on the way that the command takes.`);
  if (isRefused(name, args, at)) return branchesOf("fails", at.scope);
  if (STANDS_ALONE.test(name) && BUILTINS.has(args[0] ?? "")) return dispatch(args, at, true);

  const builtin = BUILTINS.get(name);
  if (!builtin) return noteSwitch(branchesOf(await at.engine.invoke(argv, at), at.scope), at);
  at.trace.invocations.push({ program: name, args, parent: at.by });
  const result = await builtin({ ...at, name, args });
  const ends = typeof result === "object" && !result.ok && !result.fail;
  if (ends && (defined === null || at.trace.mayRedefine)) return branchesOf("either", at.scope);
  return typeof result === "object" ? result : branchesOf(result ?? "succeeds", at.scope);
}

async function callFunction(
  node: Syntax.Function,
  args: string[],
  at: WalkContext,
): Promise<Branches> {
  const { body, pos, end } = node;
  const scope = at.scope.fork();
  scope.set("@", args);
  const frame = { returned: [] as Scope[], locals: new Set<string>() };
  const statements =
    body.type === "CompoundList"
      ? body.commands
      : [{ type: "Statement" as const, command: body, background: false, pos, end }];
  const { ok, fail, expected } = await at.engine.walk(statements, {
    ...at,
    scope,
    frame,
    loop: undefined,
  });

  const after = mergeAll([ok, fail, ...frame.returned]);
  if (!after) return {};
  after.restore("@", at.scope);
  // A name may be local on one way through the function only, so its old value is not relied on.
  for (const name of frame.locals) after.set(name, [HOLE]);
  return { ok: after, fail: after, expected: frame.returned.length > 0 ? undefined : expected };
}
