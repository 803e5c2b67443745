import { posix } from "node:path";
import { boundTokens, type Steps } from "@/lib/base";
import { bodyOf } from "./front-matter";
import { blocksOf } from "./markdown";
import { SHELL_LANGUAGES, toRecipe } from "./recipes";
import type { SourceFile } from "./sources-schema";
import type { Passage, Recipe, Section } from "./types";

export const MAX_SECTION_TOKENS = 600;
/** A word, or as much of an endless one as fits a section whatever its characters are. */
const WORD = /[^][^ 。]{0,100}/gu;

type Chunk = Pick<Section, "startLine" | "endLine" | "text">;

/** Cuts each document at its headings, and again where that leaves a part too long. */
export function* toSections(documents: SourceFile[], passages: Passage[][]): Steps<Section[]> {
  const sections: Section[] = [];
  const uses = new Map<string, number>();
  let tag = 0;
  for (const [index, document] of documents.entries()) {
    const { file, task } = document;
    const lines = bodyOf(document.text).split("\n");
    yield;
    const own = passages[index] ?? [];
    const breaks = new Set(own.map(({ line }) => line));
    const prefix = index === 0 && !task ? "" : `${slug(task ?? posix.parse(file).name)}/`;
    const starts = startsOf(document);
    let next = 0;

    for (const [at, { title, line }] of starts.entries()) {
      const chunks = toChunks(lines, line, (starts[at + 1]?.line ?? lines.length + 1) - 1, breaks);
      if (chunks.length === 0 && tag === 0) tag = 1;
      const name = prefix + slug(title);
      const use = (uses.get(name) ?? 0) + 1;
      if (chunks.length > 0) uses.set(name, use);

      for (const [part, chunk] of chunks.entries()) {
        const first = next;
        while ((own[next]?.line ?? Infinity) <= chunk.endLine) next += 1;
        const held = own.slice(first, next);
        const id = `${name}${use > 1 ? `~${use}` : ""}${part > 0 ? `.${part + 1}` : ""}`;
        const recipes = held.flatMap((it, i) => recipeOf(it, own[first + i - 1]) ?? []);
        sections.push({
          id,
          tag: `R${tag++}`,
          title,
          file,
          ...chunk,
          passages: held,
          recipes,
          task,
        });
        yield;
      }
    }
  }
  return sections;
}

/** A heading as an id: in lower case, without its number, marker or punctuation. */
export function slug(title: string): string {
  const words = title
    .normalize("NFKC")
    .toLowerCase()
    .replace(/![a-z]+|[[【][^\]】]*[\]】](?!\()|^[\d.、]+(?!\w)/g, "")
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join("-").slice(0, 60) ?? "section";
}

function startsOf(document: SourceFile): { title: string; line: number }[] {
  const headings = blocksOf(document).filter(({ level }) => level !== undefined);
  const [first] = headings;
  const hasTitle = first?.level === 1 && headings.filter(({ level }) => level === 1).length === 1;
  return [
    { title: hasTitle ? first.text : "Introduction", line: 1 },
    ...headings.slice(hasTitle ? 1 : 0).map(({ text, line }) => ({ title: text, line })),
  ];
}

/** Cuts between passages where it can, else between lines, and else within a line. */
function toChunks(lines: string[], first: number, last: number, breaks: Set<number>): Chunk[] {
  const chunks: Chunk[] = [];
  for (let start = first; start <= last;) {
    const opening = lines[start - 1] ?? "";
    let end = start;
    let tokens = boundTokens(opening);
    if (tokens > MAX_SECTION_TOKENS) {
      for (const text of cutLine(opening)) chunks.push({ startLine: start, endLine: end, text });
    } else if (opening.trim() !== "") {
      let lastBreak: number | undefined;
      while (end < last) {
        if (breaks.has(end + 1)) lastBreak = end;
        tokens += 1 + boundTokens(lines[end] ?? "");
        if (tokens > MAX_SECTION_TOKENS) break;
        end += 1;
      }
      if (end < last) end = lastBreak ?? end;
      while (!lines[end - 1]?.trim()) end -= 1;
      chunks.push({ startLine: start, endLine: end, text: lines.slice(start - 1, end).join("\n") });
    }
    start = end + 1;
  }
  return chunks;
}

function cutLine(line: string): string[] {
  const parts = [""];
  let tokens = 0;
  for (const word of line.match(WORD) ?? []) {
    const size = boundTokens(word);
    if (tokens + size > MAX_SECTION_TOKENS) {
      parts.push("");
      tokens = 0;
    }
    tokens += size;
    parts[parts.length - 1] += word;
  }
  return parts;
}

/** A command that the file bans is no recipe. */
function recipeOf(passage: Passage, before: Passage | undefined): Recipe | undefined {
  const { text, line, language = "", constraints } = passage;
  if (!SHELL_LANGUAGES.has(language) || constraints.length > 0) return undefined;
  const introduction = before?.form === "code" ? passage.parent : before;
  return toRecipe(text, line, introduction?.text ?? "");
}
