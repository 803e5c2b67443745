import { oneLine } from "@/lib/base";
import type { Recipe } from "./types";

export const SHELL_LANGUAGES = new Set(["sh", "bash", "shell", "console"]);

/** `line` is that of the opening fence; `introduction` is the text or heading before it. */
export function toRecipe(block: string, line: number, introduction: string): Recipe | undefined {
  const lines = withoutPrompts(block.split("\n")).filter((text) => !text.startsWith("#!"));
  const start = lines.findIndex((text) => !/^\s*(#|$)/.test(text));
  if (start === -1) return undefined;

  const comment = lines.slice(0, start).map((text) => text.replace(/^\s*#+/, ""));
  const title = oneLine(comment.join(" ")) || lastSentence(introduction);
  return { title, command: lines.slice(start).join("\n").trim(), line };
}

/** In a transcript, lines without a prompt are output, unless they continue a command. */
function withoutPrompts(lines: string[]): string[] {
  const prompt = /^\s*\$\s+/;
  const first = lines.findIndex((text) => !/^\s*(#|$)/.test(text));
  if (!prompt.test(lines[first] ?? "")) return lines;

  const kept = lines.slice(0, first);
  let continues = false;
  for (const text of lines.slice(first)) {
    if (!continues && !prompt.test(text)) continue;
    kept.push(text.replace(continues ? /^> / : prompt, ""));
    continues = /(\\|\||&&)\s*$/.test(text);
  }
  return kept;
}

function lastSentence(text: string): string {
  const sentences = oneLine(text).split(/(?<=[.!?])\s+/);
  return (sentences.at(-1) ?? "").replace(/[:.]$/, "");
}
