// The ways in which people name a section: by heading, id, tag or file.
import { posix } from "node:path";
import { atOnce, scoreRelevance, type Steps } from "@/lib/base";
import { slug } from "../sections";
import type { Passage, RuleSet, Section } from "../types";

const FILE = /^@?(.+?\.(?:md|markdown|mdc|txt))(?:\s*[#:>]+\s*(.+))?$/i;

const indexes = new WeakMap<Section[], Map<string, Set<Section>>>();

/** The sections by each of their names. It is remembered, so it can be made ahead in slices. */
export function* indexSections({ sections }: RuleSet): Steps<Map<string, Set<Section>>> {
  const known = indexes.get(sections);
  if (known) return known;
  const index = new Map<string, Set<Section>>();
  for (const section of sections) {
    for (const name of namesOf(section)) {
      index.set(name, (index.get(name) ?? new Set()).add(section));
    }
    yield;
  }
  indexes.set(sections, index);
  return index;
}

/** Gives the sections that a name stands for. A heading includes those below it. */
export function sectionFinder(rules: RuleSet): (name: string) => Section[] {
  const { sections } = rules;
  const named = (name: string): Section[] => {
    const index = atOnce(indexSections(rules));
    return [...(index.get(squash(name)) ?? index.get(name.toLowerCase()) ?? [])];
  };
  return (name) => {
    const [, path, heading] = FILE.exec(name) ?? [];
    if (path === undefined) return named(name);
    const inFile = (heading ? named(heading) : sections).filter((it) => isIn(it, path));
    return inFile.length > 0 ? inFile : named(name);
  };
}

/** The heading that a name which matches nothing may have meant. */
export function nearestTitle({ sections }: RuleSet, name: string): string | undefined {
  const titles = sections.map(({ title }) => title);
  const scores = scoreRelevance(name, titles);
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? titles[scores.indexOf(best)] : undefined;
}

function namesOf({ id, tag, title, file, task, passages }: Section): string[] {
  const headings = [title];
  for (let above: Passage | undefined = passages[0]; above; above = above.parent) {
    if (above.form === "heading") headings.push(above.text);
  }
  const words = [...headings, posix.parse(file).name, ...(task ? [task] : [])];
  return [id, tag.toLowerCase(), ...words.map(squash)];
}

/** `Log clean-up`, `log_cleanup` and `#log-clean-up` are one name. */
function squash(name: string): string {
  return slug(name.replace(/^[#\s]+/, "")).replaceAll("-", "");
}

/** A file of a task also stands for its later versions. */
function isIn({ file, task }: Section, written: string): boolean {
  const path = written
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(/^\.?\//, "");
  const unversioned = posix.parse(path).name.replace(/_v?[\d.-]+$/, "");
  return file.toLowerCase().endsWith(`/${path}`) || unversioned === task;
}
