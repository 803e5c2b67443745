import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { BelayError, formatBytes, inSlices, isBelayError } from "@/lib/base";
import {
  chooseFiles,
  compileRules,
  importsOf,
  mistake,
  type RuleSet,
  type RuleSources,
  SETTINGS_FILES,
  type Source,
  type SourceFile,
  tidyText,
} from "@/lib/engine/rules";
import { badSource, MAX_RULE_BYTES, readSource } from "./read-source";

const MAX_FILES = 200;

/** Texts that stand in for files on the disk, by absolute path, as while an edit is not yet saved. */
type Drafts = ReadonlyMap<string, string>;

export async function loadRules(path: string): Promise<RuleSet> {
  return compileRules(await readRuleSources(path));
}

/** A rule file or folder, what it imports, and the settings beside it. */
export async function readRuleSources(path: string, drafts?: Drafts): Promise<RuleSources> {
  const root = resolve(path);
  const reader = new SourceReader(root, drafts);
  const content = await reader.read(root);
  if (typeof content === "string") {
    if (content.trim() === "") {
      throw badSource(root, "is empty. Write the rules in it, or choose another.");
    }
    await reader.add({ file: root, text: content }, []);
  } else {
    const chosen = chooseFiles(content);
    if (chosen.length === 0) {
      throw new BelayError("invalid", `The folder ${root} holds no rules. Add an AGENTS.md to it.`);
    }
    const wanted = chosen.map(({ name, task }) => ({ file: join(root, name), task }));
    await reader.addAll(wanted, []);
  }
  await reader.addSettings(typeof content === "string" ? dirname(root) : root);
  return reader.sources;
}

interface Wanted {
  file: string;
  task?: string;
  at?: Source;
}

class SourceReader {
  readonly sources: RuleSources;
  /** By real path, as CLAUDE.md is often a link to AGENTS.md. */
  private readonly seen = new Set<string>();
  private characters = 0;

  constructor(
    root: string,
    private readonly drafts?: Drafts,
  ) {
    this.sources = { root, documents: [], settings: [], skipped: [] };
  }

  async read(file: string): Promise<string | string[]> {
    const draft = this.drafts?.get(file);
    return draft === undefined ? readSource(file) : tidyText(draft);
  }

  /** `chain` holds the real paths of the files that led to this one. */
  async add(document: SourceFile, chain: string[], at?: Source): Promise<void> {
    const real = realPathOf(document.file);
    if (at && chain.includes(real)) {
      const loop = [...chain.slice(chain.indexOf(real)), real].map((file) => basename(file));
      throw mistake(at, `the imports form a loop (${loop.join(" → ")}). Remove this one.`);
    }
    if (this.seen.has(real)) return;
    this.seen.add(real);
    this.characters += document.text.length;
    if (this.characters > MAX_RULE_BYTES) throw this.tooMuch(formatBytes(MAX_RULE_BYTES));
    this.sources.documents.push(document);

    const imports = (await inSlices(importsOf(document))).map(({ path, at }) => {
      const expanded = path.replace(/^~(?=\/)/, process.env.HOME ?? "~");
      return { file: resolve(dirname(document.file), expanded), task: document.task, at };
    });
    await this.addAll(imports, [...chain, real]);
  }

  /** Read side by side, so that a stalled disk costs one wait and not one for each file. */
  async addAll(wanted: Wanted[], chain: string[]): Promise<void> {
    const { documents, skipped } = this.sources;
    const files = [...new Set(wanted.map(({ file }) => file))];
    if (new Set([...files, ...[...documents, ...skipped].map((it) => it.file)]).size > MAX_FILES) {
      throw this.tooMuch(`${MAX_FILES} files`);
    }
    const texts = await Promise.all(files.map((file) => this.textOrFailure(file)));
    for (const { file, task, at } of wanted) {
      const text = texts[files.indexOf(file)] ?? "";
      if (typeof text === "string") await this.add({ file, text, task }, chain, at);
      else if (!skipped.some((it) => it.file === file))
        skipped.push({ file, why: text.message, at });
    }
  }

  async addSettings(folder: string): Promise<void> {
    const files = SETTINGS_FILES.map((name) => join(folder, name));
    const texts = await Promise.all(files.map((file) => this.textOrFailure(file)));
    for (const [index, file] of files.entries()) {
      const text = texts[index] ?? "";
      if (typeof text === "string") this.sources.settings.push({ file, text });
      else if (text.code !== "not_found") this.sources.skipped.push({ file, why: text.message });
    }
  }

  /** A file that is there but is no rule file is a mistake, and is never just skipped. */
  private async textOrFailure(file: string): Promise<string | BelayError> {
    try {
      const content = await this.read(file);
      if (typeof content === "string") return content;
      throw badSource(file, "is a folder. Name a file in it.");
    } catch (error) {
      if (isBelayError(error) && error.code !== "invalid") return error;
      throw error;
    }
  }

  private tooMuch(limit: string): BelayError {
    const problem = `and what goes with it are over the limit of ${limit}. Import less.`;
    return badSource(this.sources.root, problem);
  }
}

function realPathOf(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
