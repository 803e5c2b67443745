// attention_weights.yaml
import { mistake } from "../fields";
import type { Risk } from "./mapping";
import { type Entry, entriesOf, type Node, unknownKey } from "./yaml";
import { readZones, type Zones } from "./zones";

export interface Weights {
  /** Shares, from 0 to 1, of the room that the core and the repeats leave. */
  rules: number;
  examples: number;
  /** How much of that room constraints may take before anything else is served. */
  constraints: number;
  /** How many times the critical rules appear. */
  repeats: number;
}

/** What the file says, for all models or for one. */
export interface Profiles {
  /** Stated outside any profile. */
  always?: Partial<Weights>;
  default?: Partial<Weights>;
  highRisk?: Partial<Weights>;
  specialCases: Map<string, Partial<Weights>>;
}

export interface WeightSettings extends Profiles {
  models: Map<string, Profiles>;
  zones: Zones;
}

const DEFAULT: Weights = { rules: 0.7, examples: 0.3, constraints: 0.8, repeats: 3 };
const HIGH_RISK = { rules: 0.85, examples: 0.15, constraints: 0.9 };
const SPECIAL_CASES = new Map([["backup_ops", { rules: 0.6, examples: 0.2, constraints: 0.95 }]]);
const MOST_REPEATS = 5;

const WEIGHT_KEYS = new Map<string, keyof Weights>([
  ["rules", "rules"],
  ["examples", "examples"],
  ["constraints", "constraints"],
  ["safety", "constraints"],
  ["repeats", "repeats"],
  ["repeat", "repeats"],
]);
const WRAPPER = /^(attention_)?weights$/;
const MODELS = /^(models?|per_model|(model_)?overrides)$/;
const KNOWN = "rules, examples, constraints (or safety) or repeats";
const SHAPE = '"rules: 70%"';

export function readWeights(root: Node): WeightSettings {
  const entries = entriesOf(root, '"default:", with "rules: 70%" below it').flatMap((entry) =>
    WRAPPER.test(entry.key) ? entriesOf(entry.value, SHAPE) : entry,
  );
  const models = entries
    .filter(({ key }) => MODELS.test(key))
    .flatMap(({ value }) => entriesOf(value, `a model's name, with ${SHAPE} below it`))
    .map(({ name, value }) => [modelKey(name), readProfiles(entriesOf(value, SHAPE))] as const);
  const general = entries.filter(({ key }) => !MODELS.test(key) && key !== "zones");
  const zones = readZones(entries.findLast(({ key }) => key === "zones"));
  return { ...readProfiles(general, "models, zones, "), models: new Map(models), zones };
}

/** A special case outranks high risk, and that the default. Within each, the model's word wins. */
export function weightsFor(
  settings: WeightSettings,
  task: { taskType?: string; risk: Risk },
  model = "",
): Weights {
  const { taskType = "", risk } = task;
  const names = new Set([modelKey(model).replace(/:.*/, ""), modelKey(model)]);
  const overrides = [...names].flatMap((name) => settings.models.get(name) ?? []);
  type Layer = Partial<Weights> | undefined;
  const layersOf = (builtIn: Layer, pick: (profiles: Profiles) => Layer): Layer[] =>
    builtIn || [settings, ...overrides].some(pick)
      ? [builtIn, pick(settings), ...overrides.flatMap((it) => [it.always, pick(it)])]
      : [];
  return [
    ...layersOf(settings.always ?? {}, (it) => it.default),
    ...(risk === "high" ? layersOf(HIGH_RISK, (it) => it.highRisk) : []),
    ...layersOf(SPECIAL_CASES.get(taskType), (it) => it.specialCases.get(taskType)),
  ].reduce<Weights>(overlay, DEFAULT);
}

/** A share that is stated alone takes from the other as much as it needs. */
function overlay(below: Weights, above: Partial<Weights> = {}): Weights {
  const rules = above.rules ?? Math.min(below.rules, 1 - (above.examples ?? 0));
  const examples = above.examples ?? Math.min(below.examples, 1 - (above.rules ?? 0));
  return { ...below, ...above, rules, examples };
}

function modelKey(name: string): string {
  return name.toLowerCase().replace(/:latest$/, "");
}

function readProfiles(entries: Entry[], otherKeys = ""): Profiles {
  const profiles: Profiles = { specialCases: new Map() };
  const read = ({ value }: Entry): Partial<Weights> => readProfile(entriesOf(value, SHAPE));
  for (const entry of entries) {
    if (/^defaults?$/.test(entry.key)) profiles.default = read(entry);
    else if (/^high_?risk$/.test(entry.key)) profiles.highRisk = read(entry);
    else if (/^special_?cases?$/.test(entry.key)) {
      const cases = entriesOf(entry.value, `a task type, with ${SHAPE} below it`);
      profiles.specialCases = new Map(cases.map((it) => [it.key, read(it)]));
    } else if (!WEIGHT_KEYS.has(entry.key)) {
      throw unknownKey(entry, `default, high_risk, special_cases, ${otherKeys}${KNOWN}`);
    }
  }
  return { ...profiles, always: readProfile(entries.filter(({ key }) => WEIGHT_KEYS.has(key))) };
}

function readProfile(entries: Entry[]): Partial<Weights> {
  const weights: Partial<Weights> = {};
  for (const entry of entries) {
    const key = WEIGHT_KEYS.get(entry.key);
    if (!key) throw unknownKey(entry, KNOWN);
    const value = key === "repeats" ? readRepeats(entry) : readShare(entry);
    if ((weights[key] ?? value) !== value) {
      throw mistake(entry, `"${entry.name}" gives ${key} a second value. Keep one.`);
    }
    weights[key] = value;
    const total = Math.round(((weights.rules ?? 0) + (weights.examples ?? 0)) * 1000) / 10;
    if (total > 100) {
      throw mistake(entry, `rules and examples add up to ${total}%. Keep them to 100% or less.`);
    }
  }
  return weights;
}

function readShare(entry: Entry): number {
  const { text = "" } = entry.value;
  const [, digits, sign] = /^(\d+(?:[.,]\d+)?|\.\d+)\s*(%|percent)?$/i.exec(text) ?? [];
  const amount = Number(digits?.replace(",", "."));
  if (!sign && amount <= 1) return amount;
  // A bare 1.5 could be 1.5% or 150%.
  if (amount <= 100 && (sign || amount >= 2)) return amount / 100;
  const fix = "Write a share from 0% to 100%, such as 70% or 0.7.";
  throw mistake(entry, `"${text}" is not clear as ${entry.name}. ${fix}`);
}

function readRepeats(entry: Entry): number {
  const { text = "" } = entry.value;
  const count = Number(/^(\d+)(?:\.0)?\s*(?:x|times?|次)?$/i.exec(text)?.[1]);
  if (count >= 1 && count <= MOST_REPEATS) return count;
  const fix = `Write a whole number from 1 to ${MOST_REPEATS}.`;
  throw mistake(entry, `"${text}" is not clear as ${entry.name}. ${fix}`);
}
