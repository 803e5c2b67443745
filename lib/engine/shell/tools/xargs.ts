import { idling, inDoubt, print, type Call, type Status } from "../context";
import { read, readInput } from "../files/read";
import { HOLE, isKnown } from "../holes";
import type { Arguments } from "../options";
import { followRounds } from "../rounds";
import { fixed, Input } from "../streams";
import { standIns } from "../walk/loops";
import { cannotFollow, type Family } from "./spec";

const QUOTED_WORD = /(?:"[^"\n]*"|'[^'\n]*'|\\[^]|[^ \t\n"'\\])+/g;
const QUOTING = /"([^"\n]*)"|'([^'\n]*)'|\\([^])/g;

/** With fewer operands than these, each only prints its usage. */
const FEWEST_OPERANDS = new Map(
  Object.entries({ rm: 1, rmdir: 1, chmod: 2, chown: 2, mv: 2, cp: 2 }),
);

export const XARGS: Family = {
  xargs: {
    flags: "-0|--null -r|--no-run-if-empty -t|--verbose -x|--exit -p|--interactive",
    values:
      "-I -n|--max-args -L|--max-lines -P|--max-procs -d|--delimiter -a|--arg-file -s|--max-chars",
    joined: "-i|--replace",
    ordered: true,
    also: xargs,
  },
};

async function xargs(call: Call, args: Arguments): Promise<Status | undefined> {
  const file = args.last("-a");
  if (file) await read(call, [file], "content");
  const text = await (file ? readInput(call, file) : call.stdin.claim()());
  const marker = args.last("-I") ?? args.last("-i") ?? (args.has("-i") ? "{}" : undefined);
  const command = args.operands.length > 0 ? args.operands : ["echo"];
  const at = { ...(args.has("-p") ? inDoubt(call) : call), stdin: new Input(fixed("")) };
  const fill = (items: string[]): string[] =>
    marker
      ? command.map((word) => word.replaceAll(marker, () => items[0] ?? ""))
      : [...command, ...items];

  const batches = toBatches(call, args, text, marker !== undefined);
  if (batches.length === 0) {
    const aims = standIns(call);
    // GNU xargs runs the command once even with nothing to add.
    if (!args.has("-r") && !marker && !lacksOperands(command)) {
      await call.engine.invoke(command, inDoubt(at));
    }
    for (const aim of aims) await call.engine.invoke(fill([aim]), idling(at));
    print(call, fixed(""));
    return "either";
  }
  let status: Status | undefined;
  await followRounds(call, batches, async (batch) => {
    const result = await call.engine.invoke(fill(batch), at);
    if (result === "either" || result === "fails") status = "either";
  });
  return status;
}

function lacksOperands([program = "", ...words]: string[]): boolean {
  // An option can stand for an operand, as `--reference=FILE` and chmod's `-w` do.
  const option = program === "chmod" ? /^(-[cfvR]+|--[a-z-]*)$/ : /^(-[a-su-zA-Z]+|-t|--[a-z-]*)$/;
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const operands = words.filter((word, at) => at > end || !option.test(word));
  return operands.length < (FEWEST_OPERANDS.get(program) ?? 0);
}

function toBatches(call: Call, args: Arguments, text: string, byLine: boolean): string[][] {
  const escapes: Record<string, string> = { "\\n": "\n", "\\t": "\t", "\\0": "\0" };
  const written = args.has("-0") ? "\0" : args.last("-d");
  const delimiter = written === undefined ? undefined : (escapes[written] ?? written);
  const size = byLine ? 1 : Number(args.last("-n") ?? args.last("-L") ?? Infinity);
  if (
    (delimiter?.length ?? 1) !== 1 ||
    !(size >= 1) ||
    (byLine && args.has("-n", "-L") && args.last("-n") !== "1")
  ) {
    cannotFollow(call);
    return [[HOLE]];
  }

  if (delimiter !== undefined) {
    const items = text.split(delimiter);
    if (items.at(-1) === "") items.pop();
    return inGroups(withHole(items, text), size);
  }
  // An open quote stops xargs part way, and a NUL cuts a word short.
  if (/["'\\]/.test(text.replace(QUOTING, "")) || text.includes("\0")) cannotFollow(call);
  const lines = text
    .split(/(?<!\\)\n/)
    .map((line) => line.replace(/^[ \t]+/, ""))
    .filter(Boolean)
    .map((line) => (byLine ? [line] : (line.match(QUOTED_WORD) ?? [])))
    .map((words) => words.map((word) => word.replace(QUOTING, "$1$2$3")));
  if (!args.has("-L")) return inGroups(withHole(lines.flat(), text), size);
  if (!isKnown(text) && lines.at(-1)?.[0] !== HOLE) lines.push([HOLE]);
  return inGroups(lines, size).map((group) => group.flat());
}

/** A hole may stand for any number of items. */
function withHole(items: string[], text: string): string[] {
  return isKnown(text) || items.at(-1) === HOLE ? items : [...items, HOLE];
}

function inGroups<Item>(items: Item[], size: number): Item[][] {
  const groups: Item[][] = [];
  for (let start = 0; start < items.length; start += size) {
    groups.push(items.slice(start, start + size));
  }
  return groups;
}
