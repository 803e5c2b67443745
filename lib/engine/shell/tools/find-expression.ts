import { isKnown } from "../holes";

export interface FindAction {
  name: string;
  /** The command of `-exec`, or the file of `-fprint`. */
  words: string[];
  /** `-exec … {} +` */
  batched: boolean;
}

export interface FindCall {
  options: string[];
  roots: string[];
  /** Tests and operators as words, with the actions in their places. */
  expression: (string[] | FindAction)[];
  /** A word that Belay does not know, which makes the call unsafe to run. */
  stranger?: string;
}

const PLAIN_TESTS = new Set(
  `( ) ! , -not -a -and -o -or -true -false -empty -readable -writable -executable -nouser -nogroup
   -prune -quit -depth -xdev -mount -daystart -follow -noleaf -ignore_readdir_race -nowarn`.split(
    /\s+/,
  ),
);
const VALUE_TEST =
  /^-(i?(l?name|path|wholename|regex)|regextype|x?type|fstype|[acmB](time|min)|[ac]?newer|newer[aBcm][aBcmt]|used|size|perm|user|group|[ug]id|links|inum|samefile|(max|min)depth)$/;
const ACTION_WORDS = new Map(
  Object.entries({
    "-delete": 0,
    "-print": 0,
    "-print0": 0,
    "-ls": 0,
    "-printf": 1,
    "-fprint": 1,
    "-fprint0": 1,
    "-fls": 1,
    "-fprintf": 2,
  }),
);

export function parseFind(args: string[]): FindCall {
  const words = [...args];
  const call: FindCall = { options: [], roots: [], expression: [] };
  while (/^-([HLPEx]|O\d)$/.test(words[0] ?? "")) call.options.push(...words.splice(0, 1));
  const firstTest = words.findIndex((word) => /^(-.|[(!]$)/.test(word));
  call.roots = words.splice(0, firstTest === -1 ? words.length : firstTest);
  if (call.roots.length === 0) call.roots.push(".");

  for (let name = words.shift(); name !== undefined; name = words.shift()) {
    const count = ACTION_WORDS.get(name);
    if (PLAIN_TESTS.has(name)) {
      call.expression.push([name]);
    } else if (VALUE_TEST.test(name) && words.length > 0) {
      call.expression.push([name, ...words.splice(0, 1)]);
    } else if (count !== undefined && words.length >= count) {
      call.expression.push({ name, words: words.splice(0, count), batched: false });
    } else if (/^-(exec|ok)(dir)?$/.test(name)) {
      const end = words.findIndex(
        (word, at) => word === ";" || (word === "+" && words[at - 1] === "{}"),
      );
      if (end === -1) call.stranger ??= name;
      const command = words.splice(0, end === -1 ? words.length : end);
      call.expression.push({ name, words: command, batched: words.shift() === "+" });
    } else {
      call.stranger ??= name;
    }
  }
  // An unknown word where a path may stand could as well be `-delete`.
  call.stranger ??= call.roots.find((root) => !isKnown(root[0] ?? ""));
  return call;
}

export function isAction(item: string[] | FindAction): item is FindAction {
  return !Array.isArray(item);
}

export function hasTest({ expression }: FindCall, ...names: string[]): boolean {
  return expression.some((item) => !isAction(item) && names.includes(item[0] ?? ""));
}

/** The expression with a print in the place of one action, and every other action made inert. */
export function selecting({ expression }: FindCall, wanted: FindAction, print: string[]): string[] {
  const deletes = expression.some((item) => isAction(item) && item.name === "-delete");
  const words = expression.flatMap((item) =>
    isAction(item) ? (item === wanted ? print : "-true") : item,
  );
  // `-delete` turns on `-depth`, which in turn stops `-prune` from sparing anything.
  return deletes ? ["-depth", ...words] : words;
}
