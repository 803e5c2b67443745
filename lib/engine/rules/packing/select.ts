import { termsOf } from "@/lib/base";
import { isCritical } from "../passages";
import { slug } from "../sections";
import type { Risk, TaskType } from "../settings/mapping";
import { readSettings } from "../settings/read";
import { toKey } from "../settings/yaml";
import type { Passage, RuleSet, Section } from "../types";
import { retrieve } from "./retrieve";
import { riskOf } from "./risk";

/** What a task needs of the rules. Plain data. */
export interface Selection {
  taskType?: string;
  /** How the sections were chosen. `mapping` includes files that are named after a task type. */
  via: "mapping" | "lexical" | "lexical+semantic";
  risk: Risk;
  /** Most needed first. They have the first claim on the room, after the critical rules. */
  sectionIds: string[];
  /** Others that have something in common with the task. They come next, and then all the rest. */
  relatedIds?: string[];
}

/** Headings of rules that hold for any task, and so share no word with a particular one. */
const GENERAL =
  /^((general|global|core|hard|ground|golden|safety|basic)(-(rules|principles|constraints|guidelines))?|rules|constraints|boundaries|guardrails|(通用|基本|核心|安全)(规则|原则|规范|约束|边界)|规则|约束|总则)$/;
const EMPTY_WORDS = new Set(termsOf("ops operations tasks jobs work management"));
/** From this length on a word also matches a longer one: "deploy" and "deployment". */
const STEM_LETTERS = 5;

/** `similarities` has a cosine between the task and each section, where a model gave them. */
export function selectRules(rules: RuleSet, task: string, similarities?: number[]): Selection {
  const { always, otherwise } = readSettings(rules).mapping;
  const cosines = similarities?.length === rules.sections.length ? similarities : undefined;
  const { found, named, related } = retrieve(rules.sections, task, cosines);
  const types = typesOf(task, knownTypes(rules), found[0]?.id);
  const mapped = types.flatMap(({ sectionIds }) => sectionIds);
  const general = idsOf(rules.sections.filter(holdsForAnyTask));
  const chosen = mapped.length > 0 ? [...mapped, ...idsOf(named)] : [...idsOf(found), ...otherwise];
  const needed = new Set([...chosen, ...always, ...general]);
  const risks = types.length > 0 ? types.map(({ risk }) => risk ?? riskOf(task)) : [riskOf(task)];
  return {
    taskType: types[0]?.name,
    via: mapped.length > 0 ? "mapping" : cosines ? "lexical+semantic" : "lexical",
    risk: (["high", "medium"] as const).find((risk) => risks.includes(risk)) ?? "low",
    sectionIds: [...needed],
    relatedIds: idsOf(related).filter((id) => !needed.has(id)),
  };
}

/** Every section, in the groups that are given room one after the other. The first is the task's own. */
export function inTiers({ sections }: RuleSet, selection: Selection): Section[][] {
  const left = new Map(sections.map((section) => [section.id, section]));
  const take = (ids: string[]): Section[] =>
    ids.flatMap((id) => {
      const section = left.get(id);
      left.delete(id);
      return section ?? [];
    });
  return [
    take(selection.sectionIds),
    take(selection.relatedIds ?? []),
    take(idsOf(sections.filter((it) => !isBackground(it)))),
    [...left.values()],
  ];
}

/** It is marked so, or is written for another type of task. */
function isBackground({ task, passages }: Section): boolean {
  return task !== undefined || passages.every(({ priority }) => priority === "extended");
}

function idsOf(sections: Section[]): string[] {
  return sections.map(({ id }) => id);
}

/** Those of the mapping, of the files' names, and of the special cases among the weights. */
function knownTypes(rules: RuleSet): TaskType[] {
  const { mapping, weights } = readSettings(rules);
  const types = new Map(
    mapping.taskTypes.map((type) => [type.name, { ...type, sectionIds: [...type.sectionIds] }]),
  );
  const named = (name: string): TaskType => {
    const type = types.get(name) ?? { name, keywords: [], sectionIds: [] };
    types.set(name, type);
    return type;
  };
  for (const { id, task } of rules.sections) if (task) named(toKey(task)).sectionIds.push(id);
  for (const { specialCases } of [weights, ...weights.models.values()]) {
    for (const name of specialCases.keys()) named(name);
  }
  return [...types.values()];
}

/**
 * The types whose whole name, or a keyword, the task holds, best first. Part of a name is enough
 * for a type that has the section which retrieval ranks first.
 */
function typesOf(task: string, types: TaskType[], bestSection = ""): TaskType[] {
  // "Back up" is also "backup".
  const said = [task, task.replace(/[ -]up\b/gi, "up")].flatMap(termsOf);
  const isSaid = (term: string): boolean => said.some((word) => isSameWord(word, term));
  const scored = types.map((type) => {
    const name = termsOf(type.name).filter((term) => !EMPTY_WORDS.has(term));
    const phrases = [name, ...type.keywords.map(termsOf)].filter((terms) => terms.every(isSaid));
    return { type, score: phrases.flat().length, isPartly: name.some(isSaid) };
  });
  const whole = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const partial = scored.filter((it) => it.isPartly && it.type.sectionIds.includes(bestSection));
  return (whole.length > 0 ? whole : partial).map(({ type }) => type);
}

function isSameWord(a: string, b: string): boolean {
  if (Math.min(a.length, b.length) < STEM_LETTERS) return a === b;
  return a.startsWith(b) || b.startsWith(a);
}

function holdsForAnyTask({ tag, title, passages, task }: Section): boolean {
  if (task || passages.every((it) => it.priority === "extended" || isCritical(it))) return false;
  const [first] = passages;
  if (first?.form === "heading" && first.kind === "constraint") return true;
  const isAdvice = (it: Passage): boolean => it.kind === "constraint" && !isCritical(it);
  if (tag === "R0" && passages.some(isAdvice)) return true;
  return GENERAL.test(slug(title)) || passages.some(({ priority }) => priority === "important");
}
