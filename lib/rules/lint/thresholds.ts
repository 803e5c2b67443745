import { isMap, isScalar, isSeq, LineCounter, parseDocument, type ParsedNode } from "yaml";
import { bodyOf } from "../markdown";
import { parseCount } from "../quantities";
import type { SourceFile } from "../types";
import { CHECKS, type Check, type Problem, type Thresholds } from "./types";

export const DEFAULT_THRESHOLDS: Thresholds = {
  headTokens: 300,
  tailTokens: 300,
  fileTokens: 800,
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
const OWN_KEY = /^belay[_-]?lint\s*:/i;

/** What `belay_lint` in the file's front matter sets. A setting with a mistake is left out. */
export function readThresholds({ file, text }: SourceFile): {
  thresholds: Partial<Thresholds>;
  problems: Problem[];
} {
  const thresholds: Partial<Thresholds> = {};
  const problems: Problem[] = [];
  const lineCounter = new LineCounter();
  const refuse = (offset: number, message: string, fix: string): void => {
    problems.push({ check: "invalid", file, line: lineCounter.linePos(offset).line, message, fix });
  };
  const options = { lineCounter, schema: "failsafe", prettyErrors: false } as const;
  const { contents, errors } = parseDocument(ownLines(text), options);
  const settings = isMap<ParsedNode, ParsedNode | null>(contents) ? contents.items[0]?.value : null;

  const shape = 'Write one setting a line, indented alike, such as "  file_tokens: 2000".';
  if (errors[0]) {
    refuse(errors[0].pos[0], `belay_lint is not valid YAML (${errors[0].message}).`, shape);
  } else if (isMap<ParsedNode, ParsedNode | null>(settings)) {
    for (const { key, value } of settings.items) {
      const name = String(key)
        .replace(/([a-z])([A-Z])|[\s-]+/g, "$1_$2")
        .toLowerCase();
      const setting = Object.hasOwn(SETTINGS, name) ? SETTINGS[name] : undefined;
      const values = valuesOf(value);
      const read = values && setting?.read(values);
      if (read) Object.assign(thresholds, read);
      else if (setting) refuse(key.range[0], `${name} is not clear.`, `Write ${setting.expects}.`);
      else {
        const fix = `Use one of: ${Object.keys(SETTINGS).join(", ")}.`;
        refuse(key.range[0], `"${String(key)}" is not a lint setting.`, fix);
      }
    }
  } else if (contents) {
    refuse(contents.range[0], "belay_lint holds no settings.", shape);
  }
  return { thresholds, problems };
}

/** Other tools' front matter need not be valid YAML, so all but our own key is blanked. */
function ownLines(text: string): string {
  const body = bodyOf(text);
  if (body === text) return "";
  const lines = text.split("\n", body.search(/[^\n]|$/));
  let isOwn = false;
  return lines
    .map((written) => {
      const line = written.replace(/：\s*/, ": ").normalize("NFKC").replaceAll("\t", "  ");
      if (/^(?:[^\s#])/.test(line)) isOwn = OWN_KEY.test(line);
      return isOwn ? line : "";
    })
    .join("\n");
}

function valuesOf(node: ParsedNode | null): string[] | undefined {
  const items = isSeq<ParsedNode>(node) ? node.items : [node];
  if (!items.every((it) => isScalar(it))) return undefined;
  return items
    .flatMap((it) => String(it).split(/,(?!\d{3})|、/))
    .map((it) => it.trim())
    .filter(Boolean);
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
