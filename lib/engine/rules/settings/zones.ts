// `zones` in attention_weights.yaml: where in a text a model heeds a rule.
import { mistake } from "../fields";
import { parseCount } from "../quantities";
import { type Entry, entriesOf, unknownKey } from "./yaml";

export interface Zones {
  /** How much counts as the start of a text, and as its end. */
  headTokens: number;
  tailTokens: number;
  /** The longest file that is heeded throughout. */
  fileTokens: number;
}

export const DEFAULT_ZONES: Zones = { headTokens: 300, tailTokens: 300, fileTokens: 800 };

const KEYS = new Map<string, keyof Zones>([
  ["head_tokens", "headTokens"],
  ["tail_tokens", "tailTokens"],
  ["file_tokens", "fileTokens"],
]);
/** The key and what is indented below it. */
const BLOCK = /^zones *[:：].*(?:\n+[ \t].*)*\n?/im;

export function readZones(zonesEntry: Entry | undefined): Zones {
  const zones = { ...DEFAULT_ZONES };
  for (const entry of zonesEntry ? entriesOf(zonesEntry.value, '"head_tokens: 300"') : []) {
    const key = KEYS.get(entry.key);
    if (!key) throw unknownKey(entry, [...KEYS.keys()].join(", "));
    const tokens = parseCount(entry.value.text?.replace(/ ?tokens$/i, "") ?? "");
    if (!tokens)
      throw mistake(entry, `"${entry.name}" is not clear. Write a whole number from 1 up.`);
    zones[key] = tokens;
  }
  return zones;
}

/** The file's text with these zones, and all else as it was. */
export function withZones(text: string, zones: Zones, note: string): string {
  const lines = [...KEYS].map(([name, key]) => `  ${name}: ${zones[key]}\n`);
  const block = `zones: # ${note.replace(/\s+/g, " ")}\n${lines.join("")}`;
  if (BLOCK.test(text)) return text.replace(BLOCK, () => block);
  return text.trim() === "" ? block : `${text.trimEnd()}\n\n${block}`;
}
