// priority_mapping.yaml
import { mistake } from "../fields";
import type { RuleSet } from "../types";
import { nearestTitle, sectionFinder } from "./section-names";
import { type Entry, entriesOf, isBlank, type Node, toKey, unknownKey } from "./yaml";

export type Risk = "high" | "medium" | "low";

export interface TaskType {
  /** In snake case. */
  name: string;
  keywords: string[];
  risk?: Risk;
  /** Most needed first. */
  sectionIds: string[];
}

export interface Mapping {
  taskTypes: TaskType[];
  /** The sections that every task gets. */
  always: string[];
  /** Those that a task of no known type gets, besides what retrieval finds. */
  otherwise: string[];
}

type Resolve = (node: Node) => string[];

const WRAPPER = /^((priority_|task_)?mappings?|tasks|task_types|priorities)$/;
const NAME = /^(task|type|task_type|name)$/;
const KEYWORDS = /^(key_?words?|triggers?|match|aliases|关键词|关键字)$/;
const RISK = /^(risk(_level)?|风险)$/;
/** Keys that list sections, most needed first. */
const TIERS = [
  /^(critical|required|must|primary|high|必读)$/,
  /^(sections?|rules|files?|headings?|chunks|load|priority|important|normal|medium|章节|常规)$/,
  /^(secondary|optional|extended|low|扩展)$/,
];
const RISKS: [Risk, RegExp][] = [
  ["high", /^(high|critical|高)$/i],
  ["medium", /^(medium|normal|中)$/i],
  ["low", /^(low|低)$/i],
];
const SEPARATOR = /[,;、]/;
const SHAPE = '"log_cleanup: [Log retention, Disk space]"';

export function readMapping(root: Node, rules: RuleSet): Mapping {
  const resolve = resolver(rules);
  const mapping: Mapping = { taskTypes: [], always: [], otherwise: [] };
  for (const entry of typesIn(root)) {
    const type = readType(entry, resolve);
    if (/^(always|core|all|common|\*)$/.test(type.name)) mapping.always.push(...type.sectionIds);
    else if (/^(default|fallback)$/.test(type.name)) mapping.otherwise.push(...type.sectionIds);
    else if (!mapping.taskTypes.some(({ name }) => name === type.name)) {
      mapping.taskTypes.push(type);
    } else throw mistake(entry, `the task type "${entry.name}" is there twice. Keep one.`);
  }
  return mapping;
}

/** Task types are keys, or the items of a list, and may stand under a key such as `tasks`. */
function typesIn(node: Node): Entry[] {
  if (!node.items) {
    return entriesOf(node, SHAPE).flatMap((it) => (WRAPPER.test(it.key) ? typesIn(it.value) : it));
  }
  return node.items.flatMap((item) => {
    const entries = entriesOf(item, SHAPE);
    const name = entries.find(({ key }) => NAME.test(key))?.value.text;
    return name
      ? { file: item.file, line: item.line, name, key: toKey(name), value: item }
      : entries;
  });
}

function readType(entry: Entry, resolve: Resolve): TaskType {
  const type: TaskType = { name: entry.key, keywords: [], sectionIds: [] };
  const tiers: Node[][] = TIERS.map(() => []);
  if (isBlank(entry.value)) {
    throw mistake(entry, `"${entry.name}" names no section. Write it as ${SHAPE}.`);
  }
  if (!entry.value.entries) return { ...type, sectionIds: [...new Set(resolve(entry.value))] };

  for (const field of entriesOf(entry.value, SHAPE)) {
    const { key, value } = field;
    const tier = tiers[TIERS.findIndex((pattern) => pattern.test(key))];
    if (NAME.test(key) || isRank(field)) continue;
    if (KEYWORDS.test(key)) type.keywords.push(...wordsIn(value));
    else if (RISK.test(key)) type.risk = readRisk(field);
    else if (tier) tier.push(value);
    else throw unknownKey(field, "sections, keywords or risk");
  }
  return { ...type, sectionIds: [...new Set(tiers.flat().flatMap(resolve))] };
}

/** `priority: 1` or `priority: high`, which the order of the list already says. */
function isRank({ key, value: { text = "" } }: Entry): boolean {
  return key === "priority" && (/^p?\d+$/i.test(text) || RISKS.some(([, it]) => it.test(text)));
}

function readRisk(entry: Entry): Risk {
  const { text = "" } = entry.value;
  const [risk] = RISKS.find(([, spelling]) => spelling.test(text)) ?? [];
  if (risk) return risk;
  throw mistake(entry, `"${text}" is not a risk. Write high, medium or low.`);
}

function wordsIn(node: Node): string[] {
  if (node.entries) throw mistake(node, 'words are expected here. Write "keywords: [logs, disk]".');
  return node.items?.flatMap(wordsIn) ?? partsOf(node.text ?? "");
}

function partsOf(text: string): string[] {
  return text.split(SEPARATOR).flatMap((part) => part.trim() || []);
}

function resolver(rules: RuleSet): Resolve {
  const find = sectionFinder(rules);

  function idsOf(name: string, at: Node): string[] {
    const sections = find(name);
    // It may be in the source that could not be read, which is reported by itself.
    if (sections.length > 0 || rules.skipped.length > 0) return sections.map(({ id }) => id);
    const nearest = nearestTitle(rules, name);
    const fix = nearest
      ? `Did you mean "${nearest}"?`
      : "Name a heading, a section's id or a file.";
    throw mistake(at, `no section is called "${name}". ${fix}`);
  }

  return function resolve(node): string[] {
    if (node.items) return node.items.flatMap(resolve);
    if (isBlank(node)) return [];
    if (node.text !== undefined) {
      const names = find(node.text).length > 0 ? [node.text] : partsOf(node.text);
      return names.flatMap((name) => idsOf(name, node));
    }
    return entriesOf(node, SHAPE).flatMap((entry) => {
      const { key, name, value } = entry;
      if (isRank(entry)) return [];
      if (/^(id|name|title)$/.test(key) || TIERS.some((it) => it.test(key))) return resolve(value);
      // YAML takes a heading with a colon in it for a key.
      return idsOf(`${name}: ${value.text ?? ""}`, entry);
    });
  };
}
