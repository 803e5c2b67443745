// Which files make up a set of rules.
import { posix } from "node:path";
import type { RuleSources } from "./sources-schema";
import type { Source } from "./types";

export const SETTINGS_FILES = ["priority_mapping.yaml", "attention_weights.yaml"];
export const MAIN_FILES = ["AGENTS.md", "CLAUDE.md"];

const VERSIONED = /^(.+)_v?(\d+(?:[.-]\d+)*)\.md$/i;
const NOT_RULES = /^(\.|(readme|changelog|license|contributing)\b)/i;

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

export function isSameLine(a: Partial<Source>, b: Partial<Source>): boolean {
  return a.file === b.file && a.line === b.line;
}

function versionOf(name: string): string {
  return VERSIONED.exec(name)?.[2] ?? "";
}
