import { BelayError } from "@/lib/base";

type Schema = Record<string, unknown>;

/** Ollama unrolls a length into its grammar, and crashes on a longer one. */
const MAX_REPEAT = 2000;

const LENGTHS = ["minLength", "maxLength", "minItems", "maxItems"];
const RANGES = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const EXPRESSIONS = ["pattern", "patternProperties", "format"];
const SCHEMAS_BY_NAME = ["properties", "$defs", "definitions"];
const DATA = ["const", "enum", "default", "examples"];

/** Drops what crashes Ollama's runner. That only loosens a schema, so callers validate the answer. */
export function safeSchema(schema: Schema, unwanted: string[] = []): Schema {
  if (Array.isArray(schema.enum) && schema.enum.length === 0) {
    throw new BelayError(
      "invalid",
      "The answer's schema has a choice with no options. Give it one, or leave the field out.",
    );
  }
  const kept = Object.entries(schema).filter(
    ([keyword, value]) => !isUnsafe(keyword, value) && !unwanted.includes(keyword),
  );
  return Object.fromEntries(
    kept.map(([keyword, value]) => [keyword, safeValue(keyword, value, unwanted)]),
  );
}

function isUnsafe(keyword: string, value: unknown): boolean {
  if (LENGTHS.includes(keyword)) return Number(value) > MAX_REPEAT;
  // zod gives every integer a range of 53 bits, which overflows in older runners.
  if (RANGES.includes(keyword)) return Math.abs(Number(value)) >= 2 ** 31;
  return EXPRESSIONS.includes(keyword);
}

function safeValue(keyword: string, value: unknown, unwanted: string[]): unknown {
  if (DATA.includes(keyword)) return value;
  if (!SCHEMAS_BY_NAME.includes(keyword)) return safeNode(value, unwanted);
  const named = Object.entries(value as Schema);
  return Object.fromEntries(named.map(([name, schema]) => [name, safeNode(schema, unwanted)]));
}

function safeNode(node: unknown, unwanted: string[]): unknown {
  if (Array.isArray(node)) return node.map((item) => safeNode(item, unwanted));
  return typeof node === "object" && node !== null ? safeSchema(node as Schema, unwanted) : node;
}
