// Which files make up a set of rules.
import { posix } from "node:path";
import { each, type Steps } from "@/lib/base";
import { blockSteps } from "./markdown";
import type { RuleSources, SourceFile } from "./sources-schema";
import type { Source } from "./types";

export const SETTINGS_FILES = ["priority_mapping.yaml", "attention_weights.yaml"];
export const MAIN_FILES = ["AGENTS.md", "CLAUDE.md"];

/** Only text documents, so that `@someone` is no import and no key can be pulled onto a page. */
const IMPORT =
  /(?<=^|[\s(（:：])@((?:\\ |[^\s@`,;()（），；。])+\.(?:md|markdown|mdc|txt))(?![\w/-])/gi;
const VERSIONED = /^(.+)_v?(\d+(?:[.-]\d+)*)\.md$/i;
const NOT_RULES = /^(\.|(readme|changelog|license|contributing)\b)/i;

/** The `@path` mentions outside code, as written. */
export function* importsOf(document: SourceFile): Steps<{ path: string; at: Source }[]> {
  if (!document.text.includes("@")) return [];
  const byBlock = yield* each(yield* blockSteps(document), ({ form, text, file, line }) => {
    const lines = form === "code" ? [] : text.replace(/`[^`]*`/g, blank).split("\n");
    return lines.flatMap((words, offset) =>
      [...words.matchAll(IMPORT)].flatMap(([mention, path = ""]) => {
        // A file may speak of itself in a sentence.
        if (path === posix.basename(file) && words.trim() !== mention) return [];
        return { path: path.replaceAll("\\ ", " "), at: { file, line: line + offset } };
      }),
    );
  });
  return byBlock.flat();
}

/** Of a folder's Markdown files: the main ones first, and of each task only its latest version. */
export function chooseFiles(names: string[]): { name: string; task?: string }[] {
  const byVersion = names
    .filter((name) => /\.md$/i.test(name) && !NOT_RULES.test(name))
    .map((name) => ({ name, task: VERSIONED.exec(name)?.[1]?.toLowerCase() }))
    .sort((a, b) => versionOf(a.name).localeCompare(versionOf(b.name), "en", { numeric: true }));
  const latest = new Map(byVersion.map((it) => [it.task ?? `/${it.name}`, it]));
  const order = (name: string): string => `${MAIN_FILES.includes(name) ? 0 : 1}${name}`;
  return [...latest.values()].sort((a, b) => (order(a.name) < order(b.name) ? -1 : 1));
}

/** The folder that was named, or that holds the file that was. */
export function folderOf({ root, documents }: RuleSources): string {
  return documents[0]?.file === root ? posix.dirname(root) : root;
}

/** Every path at which a change would change the rules. A folder stands for its Markdown files. */
export function pathsOf(sources: RuleSources): string[] {
  const { root, documents, skipped } = sources;
  const folder = folderOf(sources);
  const files = [...documents, ...skipped].map(({ file }) => file);
  return [...new Set([root, ...files, ...SETTINGS_FILES.map((name) => posix.join(folder, name))])];
}

export function lineAt({ documents }: RuleSources, at: Partial<Source>): string | undefined {
  const text = documents.find(({ file }) => file === at.file)?.text;
  return at.line === undefined ? undefined : text?.split("\n", at.line)[at.line - 1];
}

function versionOf(name: string): string {
  return VERSIONED.exec(name)?.[2] ?? "";
}

function blank(code: string): string {
  return code.replace(/.+/g, "_");
}
