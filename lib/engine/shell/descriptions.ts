import { inDoubt, unknown, type Call, type ToolDescription } from "./context";
import type { Target } from "./effects";
import { remove, write } from "./files/change";
import { contents, find, locate } from "./files/locate";
import { read } from "./files/read";
import { sweep } from "./files/record";
import { isKnown, showHoles } from "./holes";
import { perform, target } from "./tools/perform";
import { acts, cannotFollow } from "./tools/spec";

/** Reports what the longest fitting descriptions say of a call, and whether there were any. */
export async function applyDescriptions(all: ToolDescription[], call: Call): Promise<boolean> {
  const fitting = all.filter(({ words }) => words.every((word, at) => word === call.args[at]));
  const longest = fitting.reduce((most, { words }) => Math.max(most, words.length), 0);
  const subcommands = all
    .filter(({ words }) => words.slice(0, longest).every((word, at) => word === call.args[at]))
    .flatMap(({ words }) => words[longest] ?? []);
  for (const description of fitting) {
    if (description.words.length === longest) await apply(description, subcommands, call);
  }
  return fitting.length > 0;
}

async function apply(it: ToolDescription, subcommands: string[], call: Call): Promise<void> {
  const { operands, strangers } = split(call.args.slice(it.words.length), it.options);
  // An operand may be a subcommand: one that nobody described, or one that follows an option.
  const stray = operands.find((word) => !it.operands || subcommands.includes(word));
  const extra = strangers[0] ?? stray ?? call.args.find((word) => !isKnown(word));
  const label = [call.name, ...it.words].join(" ");
  if (extra !== undefined) {
    unknown(call, `The description of "${label}" does not cover "${showHoles(extra)}".`);
  }

  if (it.operands === "files") return useFiles(it.does, operands, call);
  if (it.does === "read") return;
  const kind = it.operands === "text" ? undefined : it.operands;
  const action =
    it.does === "change"
      ? acts("Changes", kind ?? "state")
      : acts("Destroys", kind ?? "data", "data-loss");
  if (!kind) return perform(call, action, [`(${[label, ...operands].join(" ")})`]);
  const targets: Target[] = operands.map((name) => target(kind, name));
  if (targets.length === 0 || extra !== undefined) targets.push(target(kind));
  return perform(call, action, operands, { targets });
}

/** Options match as written: how this tool bundles or shortens them is not known. */
function split(words: string[], options: string[]): { operands: string[]; strangers: string[] } {
  const operands: string[] = [];
  const strangers: string[] = [];
  for (let at = 0; at < words.length; at += 1) {
    const word = words[at] ?? "";
    if (!word.startsWith("-")) operands.push(word);
    else if (options.includes(word.replace(/=.*/s, "="))) continue;
    else if (options.includes(`${word}=`) && words[at + 1]?.startsWith("-") === false) at += 1;
    else strangers.push(word);
  }
  return { operands, strangers };
}

async function useFiles(does: ToolDescription["does"], words: string[], call: Call): Promise<void> {
  if (words.length === 0) return cannotFollow(call);
  if (does === "read") return void (await read(call, words, "linked-tree"));
  for (const word of words) await (does === "change" ? rewrite : destroy)(word, call);
}

async function rewrite(word: string, call: Call): Promise<void> {
  const place = await locate(call, word, true);
  if (!place) return;
  if (place.node?.type !== "folder" || call.idle) return write(call, word, "overwrite");
  sweep(call, "overwrite", place.path, "all");
  const entries = await contents(call, place.path, "change");
  const files = entries.filter(({ type }) => type !== "folder");
  for (const { path } of files.length > 0 ? files : [place]) await write(call, path, "overwrite");
}

/** Unlike rm, the tool may well take `.`, or follow a link that it is given. */
async function destroy(word: string, call: Call): Promise<void> {
  const named = await find(call, word, false);
  const real = await locate(call, word, true);
  if (!named || !real) return;
  if (real.path !== named.path) await remove(inDoubt(call), [real.path], "trees");
  await remove(call, [named.path], "trees");
}
