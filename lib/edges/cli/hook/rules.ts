// The rules that an agent's call meets: the team's, and those of its project.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { folderOf, isRestriction, MAIN_FILES, pathsOf, type RuleSources } from "@/lib/engine/rules";
import { type Compiled, findNearest } from "../here";
import { loadSlowParts } from "./load-slow-parts";
import { readState, statePath, writeState } from "./state";

const SETTLE_MS = 50;
const MAX_NAME = 200;

/** Where the team has rules, those of a project can only tighten them. */
export async function loadAgentRules(
  file: string | undefined,
  project: string,
  team: RuleSources | undefined,
): Promise<Compiled | undefined> {
  const path = file ?? findNearest(MAIN_FILES, project);
  const own = path === undefined ? undefined : await loadOwn(resolve(path));
  if (!team) return own;
  const shared = await loadShared(movedTo(project, team));
  if (!own) return shared;
  const tightenings = own.constraints
    .filter(isRestriction)
    .map((it) => (it.decidedBy === "keyboard" ? { ...it, decidedBy: undefined } : it));
  return {
    ...own,
    documents: [...own.documents, ...shared.documents],
    skipped: [...own.skipped, ...shared.skipped],
    constraints: [...shared.constraints, ...tightenings],
  };
}

/** So that a relative path in the team's rules starts from each agent's project. */
function movedTo(project: string, sources: RuleSources): RuleSources {
  const move = (file: string): string => {
    const folder = relative(folderOf(sources), dirname(file));
    return join(project, folder.startsWith("..") ? "" : folder, `team's ${basename(file)}`);
  };
  const documents = sources.documents.map((it) => ({ ...it, file: move(it.file) }));
  return { ...sources, root: documents[0]?.file ?? project, documents, settings: [] };
}

// Reading and compiling take as long as all the rest of a call, so the last result for each file is kept.

interface Kept {
  /** Another build may read the same words differently, and `~` depends on the user. */
  reader: string;
  /** Tells whether the sources have changed. */
  key: string;
  rules: Compiled;
}

async function loadOwn(root: string): Promise<Compiled> {
  const keyOf = (rules: RuleSources): string => JSON.stringify([root, pathsOf(rules).map(stampOf)]);
  const kept = readKept(root);
  if (kept && kept.key === keyOf(kept.rules)) return kept.rules;

  const startedMs = Date.now();
  const rules = await compile(await (await loadSlowParts()).readRuleSources(root));
  // A file's time may not tell a change during the reading from one just before it.
  const isSettled = (path: string): boolean =>
    (stampOf(path)?.changedMs ?? 0) < startedMs - SETTLE_MS;
  if (rules.skipped.length === 0 && pathsOf(rules).every(isSettled)) keep(keyOf(rules), rules);
  return rules;
}

async function loadShared(sources: RuleSources): Promise<Compiled> {
  const [key, kept] = [JSON.stringify(sources), readKept(sources.root)];
  if (kept?.key === key) return kept.rules;
  const rules = await compile(sources);
  keep(key, rules);
  return rules;
}

async function compile(sources: RuleSources): Promise<Compiled> {
  return { ...sources, constraints: (await loadSlowParts()).compileRules(sources).constraints };
}

function readKept(root: string): Kept | undefined {
  const kept = readState<Kept>(keptPath(root));
  return kept?.reader === thisReader() ? kept : undefined;
}

function keep(key: string, rules: Compiled): void {
  writeState(keptPath(rules.root), { reader: thisReader(), key, rules } satisfies Kept);
}

function thisReader(): string {
  return JSON.stringify([stampOf(import.meta.filename), homedir()]);
}

function stampOf(path: string): { inode: number; changedMs: number } | undefined {
  const found = statSync(path, { throwIfNoEntry: false });
  return found && { inode: found.ino, changedMs: found.ctimeMs };
}

function keptPath(root: string): string {
  return statePath("rules", `${encodeURIComponent(root).slice(-MAX_NAME)}.json`);
}
