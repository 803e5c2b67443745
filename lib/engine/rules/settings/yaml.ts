// A settings file as a tree of texts, each with its line.
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { formatNumber } from "@/lib/base";
import { tidy } from "../block";
import { mistake } from "../fields";
import { plain } from "../passages";
import type { SourceFile } from "../sources-schema";
import type { Source } from "../types";

export type Node = Source & { text?: string; items?: Node[]; entries?: Entry[] };

export interface Entry extends Source {
  /** As written. */
  name: string;
  /** The name in snake case. */
  key: string;
  value: Node;
}

const MAX_CHARACTERS = 100_000;
/** Aliases can make a short file endless. */
const MAX_NODES = 50_000;
const MAX_DEPTH = 20;
const REMARKS = new Set(["version", "description", "comment", "note", "notes", "说明", "描述"]);

export function readYaml({ file, text }: SourceFile): Node {
  if (text.length > MAX_CHARACTERS) {
    const limit = `${formatNumber(MAX_CHARACTERS)} characters`;
    throw mistake({ file, line: 1 }, `the file is over the limit of ${limit}. Shorten it.`);
  }
  const lineCounter = new LineCounter();
  const options = { schema: "failsafe", prettyErrors: false, uniqueKeys: false } as const;
  const document = parseDocument(retype(text), { ...options, lineCounter });
  const at = (offset: number): Source => ({ file, line: lineCounter.linePos(offset).line });
  const [error] = document.errors;
  if (error) {
    const fix = "Line up the keys, and put a name in quotes if it starts with a sign such as [.";
    throw mistake(at(error.pos[0]), `this is not valid YAML (${error.message}). ${fix}`);
  }

  let nodes = 0;
  function convert(node: unknown, outer: Source, depth: number): Node {
    if (++nodes > MAX_NODES || depth > MAX_DEPTH) {
      throw mistake(outer, "this is nested too deeply, or repeats itself. Write it out plainly.");
    }
    const inner = (child: unknown, place: Source): Node => convert(child, place, depth + 1);
    if (isAlias(node)) return inner(node.resolve(document), outer);
    if (!isScalar(node) && !isSeq(node) && !isMap(node)) return { ...outer, text: "" };
    const here = at(node.range?.[0] ?? 0);
    if (isScalar(node)) return { ...here, text: bare(String(node.value ?? "")) };
    if (isSeq(node)) return { ...here, items: node.items.map((item) => inner(item, here)) };
    const entries = node.items.map((pair) => {
      const { text: name = "", line } = inner(pair.key, here);
      return { file, line, name, key: toKey(name), value: inner(pair.value, { file, line }) };
    });
    return { ...here, entries: merge(entries) };
  }
  return convert(document.contents, { file, line: 1 }, 0);
}

/** `High Risk`, `high-risk` and `highRisk` are all `high_risk`. */
export function toKey(name: string): string {
  return name.replace(/([a-z])([A-Z])|[\s-]+/g, "$1_$2").toLowerCase();
}

/** The keys of a node, without those that are only for people to read. */
export function entriesOf(node: Node, shape: string): Entry[] {
  if (isBlank(node)) return [];
  if (!node.entries) throw mistake(node, `keys are expected here. Write it as ${shape}.`);
  return node.entries.filter(({ key, value }) => !REMARKS.has(key) || value.text === undefined);
}

export function isBlank({ text }: Node): boolean {
  return text === "" || text === "~" || text === "null";
}

export function unknownKey(entry: Entry, known: string): Error {
  return mistake(entry, `"${entry.name}" is not a key here. Use ${known}.`);
}

/** Spreads `<<: *anchor`, and refuses a key that is there twice. */
function merge(entries: Entry[]): Entry[] {
  const own = new Map<string, Entry>();
  const inherited: Entry[] = [];
  for (const entry of entries) {
    const first = own.get(entry.key);
    if (first) throw mistake(entry, `"${entry.name}" is already on line ${first.line}. Keep one.`);
    if (entry.name === "<<") inherited.push(...(entry.value.entries ?? []));
    else own.set(entry.key, entry);
  }
  return [...inherited.filter(({ key }) => !own.has(key)), ...own.values()];
}

/** Names are compared without punctuation, so all of it can be plain. `- ## Logs` is no comment. */
function retype(text: string): string {
  return tidy(text.replaceAll("：", ": ").replace(/[\uff01-\uff5e]/g, plain))
    .replace(/^( *[\w-]+):(?=[\d.%]+ *$)/gm, "$1: ")
    .replace(/^```.*/gm, "")
    .replace(/^( *- +)#+ /gm, "$1");
}

/** Without curled quotes or a closing full stop. */
function bare(text: string): string {
  return text
    .trim()
    .replace(/^[“‘](.*)[”’]$/, "$1")
    .replace(/(?<=[\p{L}%])[.。]$/u, "");
}
