import { posix } from "node:path";
import type { RuleSet } from "../types";
import { type Mapping, readMapping } from "./mapping";
import { readWeights, type WeightSettings } from "./weights";
import { type Node, readYaml } from "./yaml";
import type { Zones } from "./zones";

interface Settings {
  mapping: Mapping;
  weights: WeightSettings;
}

const known = new WeakMap<RuleSet, Settings>();

/** The two YAML files beside the rules. Throws an error that names the file and line of a mistake. */
export function readSettings(rules: RuleSet): Settings {
  const settings = known.get(rules) ?? {
    mapping: readMapping(treeOf(rules, "priority_mapping.yaml"), rules),
    weights: readWeights(treeOf(rules, "attention_weights.yaml")),
  };
  known.set(rules, settings);
  return settings;
}

export function zonesOf(rules: RuleSet): Zones {
  return readSettings(rules).weights.zones;
}

function treeOf({ settings }: RuleSet, name: string): Node {
  const source = settings.find(({ file }) => posix.basename(file) === name);
  return readYaml(source ?? { file: name, text: "" });
}
