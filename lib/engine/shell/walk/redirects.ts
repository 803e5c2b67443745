import { doubtAt, emit, print, subshell, unknown, type WalkContext } from "../context";
import { readsAs } from "../dialects/shell";
import type { Effect } from "../effects";
import { write } from "../files/change";
import { read, readInput } from "../files/read";
import { HOLE } from "../holes";
import type { Syntax } from "../parse";
import { fixed, Input, Output, type Text } from "../streams";
import { assign } from "../variables";
import { expandParts, expandText, expandWords, follow } from "../words/expand";

/** Reports what the redirects open, and gives the context with its streams replaced. */
export async function redirect(
  redirects: readonly Syntax.Redirection[],
  from: WalkContext,
): Promise<WalkContext> {
  const at = { ...from };
  // Where bash keeps only the last input or output, zsh uses all of them, pipes included.
  const stage = from.stage?.redirects === redirects ? from.stage : undefined;
  let hasInput = stage?.isFed ?? false;
  for (const node of redirects) {
    const reads = node.operator.startsWith("<");
    const { descriptor } = node;
    if (descriptor?.type === "FileDescriptorVariable") assign(at, descriptor.name, [HOLE]);
    const number = descriptor
      ? descriptor.type === "FileDescriptor"
        ? descriptor.value
        : 10
      : reads
        ? 0
        : 1;

    if (reads) {
      const text = await source(node, at);
      if (number === 0) {
        const first = hasInput && readsAs(at, "zsh") ? at.stdin.claim() : fixed("");
        at.stdin = new Input(async () => (await first()) + (await text()));
        hasInput = true;
      }
      // Writing to /dev/stdout would then reopen that file.
      if (number === 1 || number === 2) unknown(at, "Opens a file for reading as an output.");
    } else if (node.type === "Redirect") {
      const words = node.target ? await targetsOf(node.target, at) : [];
      const since = at.trace.effects.length;
      const target = await sink(node, words, at);
      // Output that takes another way to the same place cannot be put in order.
      if (/^(\/dev\/(stdout|fd\/\d+)|[3-9]|\d\d+)$/.test(target)) print(from, fixed(HOLE));
      const alsoFeedsPipe = number === 1 && stage?.feeds && readsAs(at, "zsh");
      if (number === 1 && target !== "1" && !alsoFeedsPipe) {
        at.stdout = new Output(doubtAt(at));
        at.trace.watcher?.redirected?.(at, since, node, redirects);
      }
    }
  }
  return at;
}

/** Or only a line end. */
export function printsNothing(argv: string[]): boolean {
  return /^(|:|true|false|echo( -n)? ?|printf |cat \/dev\/null)$/.test(argv.join(" "));
}

export function markEmptying(effects: Effect[]): void {
  for (const it of effects)
    if ((it.kind === "change" || it.kind === "aim") && it.change !== "append") it.empties = true;
}

/** When a redirect cannot be opened, its command does not run at all. */
export function mayNotOpen(node: Syntax.Redirection): boolean {
  if (node.type !== "Redirect") return false;
  const alwaysOpens = node.operator.endsWith("&") ? /^[012-]$/ : /^(\/dev\/null$|[<>]\()/;
  return !alwaysOpens.test(node.target?.text ?? "");
}

async function source(node: Syntax.Redirection, at: WalkContext): Promise<Text> {
  if (node.type === "HereDoc") {
    const { parts, text } = node.body;
    const isLiteral = node.delimiter?.quoted;
    const bare = isLiteral ? text : text.replace(/\\\n|\\([$`\\])/g, "$1");
    const body = parts ? await expandParts(parts, at) : bare;
    return fixed(node.operator === "<<-" ? body.replace(/^\t+/gm, "") : body);
  }
  if (!node.target) return fixed(HOLE);
  if (node.type === "HereString") return fixed(`${await expandText(node.target, at)}\n`);

  const [part, ...more] = node.target.parts ?? [];
  if (part?.type === "ProcessSubstitution" && part.operator === "<" && more.length === 0) {
    const stdout = new Output(doubtAt(at));
    await follow(part, { ...subshell(at), stdout });
    return stdout.text;
  }
  const words = await targetsOf(node.target, at);
  if (node.operator === "<&" && words[0] === "0") return at.stdin.claim();
  if (node.operator === "<&" || usesNetwork(words, at)) return fixed(HOLE);
  await read(at, words, "content");
  if (node.operator === "<>") for (const word of words) await write(at, word, "overwrite");
  const here = { ...at, scope: at.scope.fork() };
  return () => readInput(here, words[0] ?? "");
}

async function sink(node: Syntax.Redirect, words: string[], at: WalkContext): Promise<string> {
  const [first = ""] = words;
  const isDescriptor = node.operator === ">&" && /^(\d+-?|-)$/.test(first);
  if (isDescriptor || usesNetwork(words, at)) return first;
  // Bash refuses a target that expands to several words, and zsh writes to each.
  const here = words.length > 1 && !readsAs(at, "zsh") ? { ...at, idle: true } : at;
  for (const word of words)
    await write(here, word, node.operator.endsWith(">>") ? "append" : "overwrite");
  return first.startsWith("/") ? first : `./${first}`;
}

/** dash neither splits a target nor expands its globs. */
async function targetsOf(word: Syntax.Word, at: WalkContext): Promise<string[]> {
  const isAsWritten = /[$`*?[]/.test(word.text) && readsAs(at, "dash");
  return isAsWritten ? [await expandText(word, at)] : expandWords([word], at);
}

function usesNetwork(words: string[], at: WalkContext): boolean {
  if (!words.some((word) => /^\/dev\/(tcp|udp)\//.test(word))) return false;
  emit(at, { kind: "network" });
  emit(at, { kind: "act", verb: "Opens", resource: "connection", names: words });
  return true;
}
