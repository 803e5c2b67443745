import { BelayError } from "@/lib/base";

export type Schema = Record<string, unknown>;

/** Ollama unrolls a length into its grammar, and crashes on a longer one. */
const MAX_REPEAT = 2000;

const LENGTHS = ["minLength", "maxLength", "minItems", "maxItems"];
const RANGES = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const EXPRESSIONS = ["pattern", "patternProperties", "format"];
const SCHEMAS_BY_NAME = ["properties", "$defs", "definitions"];
const DATA = ["const", "enum", "default", "examples"];

/** Drops what crashes Ollama's runner. That only loosens a schema, so callers validate the answer. */
export function safeSchema(schema: Schema): Schema {
  return mapSchema(schema, (node) => {
    if (Array.isArray(node.enum) && node.enum.length === 0) {
      throw new BelayError(
        "invalid",
        "The answer's schema has a choice with no options. Give it one, or leave the field out.",
      );
    }
    const kept = Object.entries(node).filter(([keyword, value]) => !isUnsafe(keyword, value));
    return Object.fromEntries(kept);
  });
}

function isUnsafe(keyword: string, value: unknown): boolean {
  if (LENGTHS.includes(keyword)) return Number(value) > MAX_REPEAT;
  // zod gives every integer a range of 53 bits, which overflows in older runners.
  if (RANGES.includes(keyword)) return Math.abs(Number(value)) >= 2 ** 31;
  return EXPRESSIONS.includes(keyword);
}

/** Applies `change` to a schema and to each schema inside it, but not to data or to the names of fields. */
export function mapSchema(schema: Schema, change: (node: Schema) => Schema): Schema {
  const mapNode = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(mapNode);
    return typeof node === "object" && node !== null ? mapSchema(node as Schema, change) : node;
  };
  const mapValue = (keyword: string, value: unknown): unknown => {
    if (DATA.includes(keyword)) return value;
    if (!SCHEMAS_BY_NAME.includes(keyword)) return mapNode(value);
    const named = Object.entries(value as Schema);
    return Object.fromEntries(named.map(([name, node]) => [name, mapNode(node)]));
  };
  const entries = Object.entries(change(schema));
  return Object.fromEntries(entries.map(([keyword, value]) => [keyword, mapValue(keyword, value)]));
}
