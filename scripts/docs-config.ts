// The reference of the configuration file's keys, from its JSON schema.
import { configJsonSchema } from "@/lib/operations/config";

const INTRODUCTION = `# The configuration file

These are the keys of the file for [\`belay config apply\`](../configuration.md).`;

interface Schema {
  description?: string;
  enum?: string[];
  default?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

export function describeConfigFile(): string {
  const { properties = {} }: Schema = configJsonSchema();
  const seen = new Map<string, string>();
  const sections = Object.entries(properties).flatMap(([name, section]) => [
    `## ${name}`,
    [section.items && "A list.", section.description].filter(Boolean).join(" "),
    describeKeys(section.items ?? section, name, seen).join("\n"),
  ]);
  return [INTRODUCTION, ...sections].join("\n\n");
}

/** `seen` holds the section in which each set of nested keys was listed, so that it is listed once. */
function describeKeys(schema: Schema, section: string, seen: Map<string, string>): string[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, value]) => {
    const key = `- \`${name}\`${schema.required?.includes(name) ? " (required)" : ""}`;
    if (!value.properties) return [key, describeValue(value)].filter(Boolean).join(": ");
    const shape = JSON.stringify(value.properties);
    if (seen.has(shape)) return `${key}: As under \`${seen.get(shape)}\`.`;
    seen.set(shape, section);
    return [key, ...describeKeys(value, section, seen).map((line) => `  ${line}`)];
  });
}

function describeValue({ description, enum: values, default: usual }: Schema): string {
  return [
    values && `${values.map((it) => `\`${it}\``).join(", ")}.`,
    description,
    usual !== undefined && typeof usual !== "object" && `Default: \`${String(usual)}\`.`,
  ]
    .filter(Boolean)
    .join(" ");
}
