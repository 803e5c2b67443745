import MarkdownIt, { type Token } from "markdown-it";
import { parseBlock } from "./block";
import { mistake } from "./fields";
import { SHELL_LANGUAGES, toRecipe } from "./recipes";
import type { Constraint, Recipe, RuleSet, Section } from "./types";

interface Heading {
  level: string;
  title: string;
  line: number;
}

const FRONT_MATTER = /^---[ \t]*\n(?=[\w-]+:)(?:(?!```|~~~).*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const BELAY_FENCE = /^[\s>]*(`{3,}|~{3,})\s*belay\b/i;

// Only the block structure is needed.
const markdown = new MarkdownIt({ html: true });
markdown.core.ruler.enableOnly(["normalize", "block"]);

/** Reads a rule file's text. `file` is its absolute path, which relative paths start from. */
export function parseRules(source: string, file: string): RuleSet {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const body = text.replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ""));
  const tokens = markdown.parse(body, {});

  const headings: Heading[] = [];
  const recipes: Recipe[] = [];
  const constraints: Constraint[][] = [];
  let introduction = "";
  for (const [index, token] of tokens.entries()) {
    const line = (token.map?.[0] ?? 0) + 1;
    const language = token.type === "fence" ? token.info.trim().toLowerCase().split(/\s/)[0] : "";
    if (token.type === "inline") introduction = token.content;
    if (token.type === "heading_open" && token.level === 0) {
      headings.push({ level: token.tag, title: tokens[index + 1]?.content ?? "", line });
    }
    refuseBuriedBlock(token, file, line);
    if (language === "belay") constraints.push(parseBlock(token.content, { file, line }));
    const recipe =
      SHELL_LANGUAGES.has(language ?? "") && toRecipe(token.content, line, introduction);
    if (recipe) recipes.push(recipe);
  }
  const sections = toSections(body.split("\n"), headings, recipes);
  return { file, text, sections, constraints: constraints.flat() };
}

/** A block that Markdown reads as plain text would be dropped without a word. */
function refuseBuriedBlock(token: Token, file: string, line: number): void {
  const offset = token.content.split("\n").findIndex((text) => BELAY_FENCE.test(text));
  const isExample = token.type === "fence" && token.markup !== "```";
  if (offset === -1 || isExample || token.content.trimStart().startsWith("<!--")) return;
  throw mistake(
    { file, line: line + offset + (token.type === "fence" ? 1 : 0) },
    "Markdown reads this belay block as part of what comes before it. " +
      "Close any open code block, leave a blank line above it, and do not indent it.",
  );
}

function toSections(lines: string[], headings: Heading[], recipes: Recipe[]): Section[] {
  const [first] = headings;
  const hasTitle = first?.level === "h1" && headings.filter((it) => it.level === "h1").length === 1;
  const starts = [
    { title: hasTitle ? first.title : "Introduction", line: 1 },
    ...headings.slice(hasTitle ? 1 : 0),
  ];
  let nextRecipe = 0;
  return starts.flatMap(({ title, line }, index) => {
    let startLine = line;
    let endLine = (starts[index + 1]?.line ?? lines.length + 1) - 1;
    while (startLine <= endLine && !lines[startLine - 1]?.trim()) startLine += 1;
    while (endLine >= startLine && !lines[endLine - 1]?.trim()) endLine -= 1;
    if (endLine < startLine) return [];

    const firstRecipe = nextRecipe;
    while ((recipes[nextRecipe]?.line ?? Infinity) <= endLine) nextRecipe += 1;
    const text = lines.slice(startLine - 1, endLine).join("\n");
    const own = recipes.slice(firstRecipe, nextRecipe);
    return { id: `R${index}`, title, startLine, endLine, text, recipes: own };
  });
}
