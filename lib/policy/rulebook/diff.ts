import { structuredPatch, type StructuredPatchHunk } from "diff";
import type { RuleSources } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";

/** Past this many changed lines a file is shown as replaced, as the search takes quadratic time. */
const MAX_EDITS = 2000;

export type Hunk = StructuredPatchHunk;

export interface FileDiff {
  file: string;
  change: "added" | "removed" | "changed";
  /** Masked, so there are none if only a secret changed. */
  hunks: Hunk[];
}

export function diffSources(before: RuleSources | undefined, after: RuleSources): FileDiff[] {
  const [was, is] = [textsOf(before), textsOf(after)];
  return [...new Set([...is.keys(), ...was.keys()])]
    .filter((file) => was.get(file) !== is.get(file))
    .map((file) => ({
      file,
      change: was.has(file) ? (is.has(file) ? "changed" : "removed") : "added",
      hunks: hunksOf(maskText(was.get(file) ?? ""), maskText(is.get(file) ?? "")),
    }));
}

export function textsOf(sources: RuleSources | undefined): Map<string, string> {
  const files = sources ? [...sources.documents, ...sources.settings] : [];
  return new Map(files.map(({ file, text }) => [file, text]));
}

export function hunksOf(before: string, after: string): Hunk[] {
  const options = { context: 3, maxEditLength: MAX_EDITS };
  const patch = structuredPatch("", "", before, after, undefined, undefined, options);
  if (patch) return patch.hunks;
  const [old, fresh] = [marked("-", before), marked("+", after)];
  const lines = [...old, ...fresh];
  return [{ oldStart: 1, oldLines: old.length, newStart: 1, newLines: fresh.length, lines }];
}

function marked(sign: string, text: string): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => sign + line);
}
