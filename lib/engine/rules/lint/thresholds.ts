import { mistake } from "../fields";
import { bodyOf } from "../front-matter";
import { parseCount } from "../quantities";
import { entriesOf, type Entry, readYaml, unknownKey } from "../settings/yaml";
import { DEFAULT_ZONES } from "../settings/zones";
import type { SourceFile } from "../sources-schema";
import { attempt } from "./problems";
import { type Check, CHECKS, type Problem, type Thresholds } from "./types";

export const DEFAULT_THRESHOLDS: Thresholds = {
  ...DEFAULT_ZONES,
  exampleShare: 0.3,
  exampleFileTokens: 1200,
  requiredSections: ["safety", "procedures"],
  repeats: 5,
  off: [],
};

interface Setting {
  read(values: string[]): Partial<Thresholds> | undefined;
  expects: string;
}

/** Without these the rules are not all in force, so no file can silence them. */
const ALWAYS_ON = ["invalid", "skipped-import"];
const OPTIONAL = Object.keys(CHECKS).filter((name) => !ALWAYS_ON.includes(name));
const SETTINGS: Record<string, Setting> = {
  head_tokens: count("headTokens"),
  tail_tokens: count("tailTokens"),
  file_tokens: count("fileTokens"),
  example_share: { read: readShare, expects: "a share such as 30%" },
  example_file_tokens: count("exampleFileTokens"),
  required_sections: {
    read: (requiredSections) => ({ requiredSections }),
    expects: "a list such as [safety, rollback]",
  },
  repeats: count("repeats"),
  off: {
    read: (values) => {
      const off = values.map((it) => it.toLowerCase().replace(/[\s_]/g, "-"));
      return off.every((it) => OPTIONAL.includes(it)) ? { off: off as Check[] } : undefined;
    },
    expects: `a list of any of: ${OPTIONAL.join(", ")}`,
  },
};
const OWN_KEY = /^belay[_-]?lint\s*[:：]/i;

/** What `belay_lint` in the file's front matter sets. A mistake is left out, and added to `mistakes`. */
export function readThresholds(
  { file, text }: SourceFile,
  mistakes: Problem[] = [],
): Partial<Thresholds> {
  const entries = attempt(() => {
    const [own] = readYaml({ file, text: ownLines(text) }).entries ?? [];
    return own && entriesOf(own.value, '"belay_lint:", with "file_tokens: 2000" indented below it');
  }, mistakes);
  return Object.assign(
    {},
    ...(entries ?? []).map((it) => attempt(() => readSetting(it), mistakes)),
  );
}

function readSetting(entry: Entry): Partial<Thresholds> {
  const { key, value } = entry;
  const setting = Object.hasOwn(SETTINGS, key) ? SETTINGS[key] : undefined;
  if (!setting) throw unknownKey(entry, `one of: ${Object.keys(SETTINGS).join(", ")}`);
  const items = value.items ?? [value];
  const values = items
    .flatMap(({ text = "" }) => text.split(/,(?!\d{3})|、/))
    .map((it) => it.trim());
  const read =
    items.every(({ text }) => text !== undefined) && setting.read(values.filter(Boolean));
  if (!read) throw mistake(entry, `"${entry.name}" is not clear. Write ${setting.expects}.`);
  return read;
}

/** Other tools' front matter need not be valid YAML, so all but our own key is blanked. */
function ownLines(text: string): string {
  const body = bodyOf(text);
  if (body === text) return "";
  const lines = text.split("\n", body.search(/[^\n]|$/));
  let isOwn = false;
  return lines
    .map((line) => {
      if (/^[^\s#]/.test(line)) isOwn = OWN_KEY.test(line);
      return isOwn ? line : "";
    })
    .join("\n")
    .trimEnd();
}

function count(name: keyof Thresholds): Setting {
  return {
    read: (values) => {
      const amount = parseCount(values.join(" ").replace(/ ?tokens$/i, ""));
      return amount === undefined ? undefined : { [name]: amount };
    },
    expects: "a whole number from 1 up",
  };
}

/** A bare 1 could be all or a hundredth. */
function readShare(values: string[]): Partial<Thresholds> | undefined {
  const [, digits, sign] = /^(\d+(?:\.\d+)?) ?(%?)$/.exec(values.join(" ")) ?? [];
  const amount = Number(digits);
  if (!(amount <= 100) || (!sign && amount === 1)) return undefined;
  return { exampleShare: sign || amount > 1 ? amount / 100 : amount };
}
