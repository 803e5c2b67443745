// Loaded on demand, as few people have a kuberc and the parser is large.
import { parseAllDocuments } from "yaml";
import { fieldsOf } from "@/lib/base";

export interface Option {
  name: string;
  value: string;
}

export interface Preferences {
  aliases: {
    name: string;
    command: string[];
    options: Option[];
    prependArgs: string[];
    appendArgs: string[];
  }[];
  defaults: { command: string[]; options: Option[] }[];
}

/** What each version of the format calls the list of defaults, and a list of options. */
const VERSIONS = new Map([
  ["kubectl.config.k8s.io/v1alpha1", { defaults: "overrides", options: "flags" }],
  ["kubectl.config.k8s.io/v1beta1", { defaults: "defaults", options: "options" }],
]);

/** Undefined if it is not certain what kubectl would make of the text. */
export function parseKuberc(source: string): Preferences | undefined {
  try {
    const documents = parseAllDocuments(source, { logLevel: "silent" });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    const [file, other] = documents.map((it) => it.toJS()).filter((it) => it !== null);
    if (file === undefined) return { aliases: [], defaults: [] };
    return other === undefined ? readPreferences(fieldsOf(file)) : undefined;
  } catch {
    return undefined;
  }
}

function readPreferences(file: Record<string, unknown>): Preferences | undefined {
  const names = VERSIONS.get(text(file.apiVersion));
  if (!names || file.kind !== "Preference") return undefined;
  const readEntry = (entry: Record<string, unknown>): Preferences["defaults"][number] => ({
    command: text(entry.command).trim().split(/\s+/),
    options: list(entry[names.options])
      .map(fieldsOf)
      .map((it) => ({ name: text(it.name), value: text(it.default ?? "") })),
  });
  return {
    defaults: list(file[names.defaults]).map(fieldsOf).map(readEntry),
    aliases: list(file.aliases)
      .map(fieldsOf)
      .map((it) => ({
        ...readEntry(it),
        name: text(it.name),
        prependArgs: list(it.prependArgs).map(text),
        appendArgs: list(it.appendArgs).map(text),
      })),
  };
}

function text(value: unknown): string {
  if (typeof value !== "string") throw new TypeError("Text was expected.");
  return value;
}

function list(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw new TypeError("A list was expected.");
  return value;
}
