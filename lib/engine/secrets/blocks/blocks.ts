// Secrets on the lines below a line that tells of them: a table's column, or a block of YAML or JSON.
import { continuedAt } from "./continued";
import { indentedAt, inlineData, secretFinder } from "./manifests";
import { recordAt, tableAt } from "./tables";
import type { Block, Line } from "./types";

export function blocksOf(text: string): Block[] {
  let start = 0;
  const lines = text.split("\n").map((whole): Line => {
    const line = { text: whole.trimEnd(), start, end: start + whole.trimEnd().length };
    start += whole.length + 1;
    return line;
  });
  const isInSecret = secretFinder(text);
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; at += 1) {
    const found = tableAt(lines, at) ?? indentedAt(lines, at, isInSecret) ?? continuedAt(lines, at);
    const { head, secrets = recordAt(lines[at] as Line), last = at } = found ?? {};
    if (head || secrets.length > 0)
      blocks.push({
        start: lines[at]?.start ?? 0,
        end: lines[last]?.end ?? 0,
        head: head ?? [],
        secrets,
      });
    at = last;
  }
  return [...blocks, ...inlineData(text, isInSecret)];
}
