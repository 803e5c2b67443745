// Turns the text of a configuration file into its settings, and a place in those back into a line.
import { isAlias, isMap, isNode, isSeq, LineCounter, parseDocument } from "yaml";
import { BelayError, formatNumber, messageOf, plural } from "@/lib/base";
import { toKey } from "@/lib/engine/rules";
import { type Config, configSchema } from "./schema";

export const MAX_CHARACTERS = 1_000_000;
const MAX_DEPTH = 8;
/** A few lines of aliases can stand for millions of values. */
const MAX_ALIASES = 5000;
const MISTAKES_SHOWN = 20;

export type Path = PropertyKey[];

export interface Mistake {
  path: Path;
  problem: string;
}

export interface ConfigFile {
  config: Config;
  /** One error for them all, each with its line. */
  refuse(mistakes: Mistake[]): BelayError;
}

export function readConfig(file: string, text: string): ConfigFile {
  if (text.length > MAX_CHARACTERS)
    throw new BelayError(
      "too_large",
      `${file} is over the limit of ${formatNumber(MAX_CHARACTERS)} characters.`,
    );
  const lineCounter = new LineCounter();
  const options = { schema: "failsafe", merge: true, prettyErrors: false, lineCounter } as const;
  const document = parseDocument(retype(text), options);

  function offsetOf(path: Path): number {
    let [node, offset]: [unknown, number] = [document.contents, 0];
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node)
        ? node.items.findLast(({ key }) => toKey(String(key)) === step)
        : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marked = pair?.key ?? node;
      if (isNode(marked)) offset = marked.range?.[0] ?? offset;
    }
    return offset;
  }

  function refuseAt(found: [offset: number, problem: string][]): BelayError {
    const lines = found
      .toSorted(([a], [b]) => a - b)
      .map(([offset, problem]) => `${file}, line ${lineCounter.linePos(offset).line}: ${problem}`);
    const more = lines.length - MISTAKES_SHOWN;
    const end = `${more > 0 ? `And ${plural(more, "more mistake")}. ` : ""}Nothing was changed.`;
    return new BelayError("invalid", [...lines.slice(0, MISTAKES_SHOWN), end].join("\n"));
  }
  const refuse = (mistakes: Mistake[]): BelayError =>
    refuseAt(mistakes.map(({ path, problem }) => [offsetOf(path), problem]));

  // Later errors mostly follow from the first.
  const [error] = [...document.errors, ...document.warnings];
  if (error) throw refuseAt([[error.pos[0], `This is not valid YAML. ${error.message}.`]]);
  const mistakes: Mistake[] = [];
  let plain: unknown;
  try {
    plain = toPlain(document.toJS({ maxAliasCount: MAX_ALIASES }), [], mistakes);
  } catch (cause) {
    const alias = /: (\S+)$/.exec(messageOf(cause))?.[1];
    const offset = Math.max(0, alias ? text.indexOf(`*${alias}`) : 0);
    throw refuseAt([[offset, `This cannot be read. ${messageOf(cause)}.`]]);
  }

  const { data: config, error: invalid } = configSchema.safeParse(plain ?? {});
  for (const issue of invalid?.issues ?? []) {
    const { path, message } = issue;
    if (issue.code !== "unrecognized_keys") mistakes.push({ path, problem: message });
    else
      for (const key of issue.keys)
        mistakes.push({ path: [...path, key], problem: `"${key}" is not a key here. ${message}` });
  }
  if (config && Object.keys(config).length === 0)
    mistakes.push({
      path: [],
      problem: "The file holds no section. `belay config export` prints one to start from.",
    });
  if (!config || mistakes.length > 0) throw refuse(mistakes);
  return { config, refuse };
}

/** Undoes what editors and web pages do to YAML's own signs, and keeps every line where it is. */
function retype(text: string): string {
  return text
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/^```.*/gm, "")
    .replace(/^[ \t\u00a0]*(?:-[ \t\u00a0]+)?(?:[\w -]+:[ \u00a0]*)?/gm, (start) =>
      start.replace(/-\t/, "- ").replaceAll("\t", "  ").replaceAll("\u00a0", " "),
    );
}

/** With keys in snake case, no quotes that an editor has curled, and no key whose value is blank. */
function toPlain(value: unknown, path: Path, mistakes: Mistake[]): unknown {
  if (path.length > MAX_DEPTH) throw new Error("It is nested too deeply, or holds itself");
  if (typeof value === "string")
    return /^(~|null|)$/.test(value) ? undefined : value.replace(/^[“‘]([^“”‘’]*)[”’]$/, "$1");
  if (Array.isArray(value)) return value.map((it, at) => toPlain(it, [...path, at], mistakes));
  if (typeof value !== "object" || value === null) return undefined;
  const entries = new Map<string, unknown>();
  for (const [name, inner] of Object.entries(value)) {
    const key = toKey(name);
    if (entries.has(key))
      mistakes.push({ path: [...path, key], problem: `"${name}" is there twice. Keep one.` });
    entries.set(key, toPlain(inner, [...path, key], mistakes));
  }
  return Object.fromEntries([...entries].filter(([, inner]) => inner !== undefined));
}
