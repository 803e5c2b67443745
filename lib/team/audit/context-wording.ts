import { formatList } from "@/lib/base";
import type { EventData, TextOrigin } from "@/lib/platform/db";

export function describeCheck({ paths, source }: EventData["context.checked"]): string {
  return `Only ${nameSource(source)} had named ${formatList(paths)}, so Belay looks first.`;
}

export function describeRefresh({ discarded }: EventData["context.refreshed"]): string {
  return `Dropped ${formatList(["what models wrote", ...discarded.map(nameSource)])}.`;
}

export function nameSource(source: TextOrigin): string {
  if (typeof source === "number") return `the output of command ${source}`;
  return { paste: "the pasted text", finding: "the analyst's finding", earlier: "an earlier run" }[
    source
  ];
}
