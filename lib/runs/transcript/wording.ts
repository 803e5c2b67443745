import type { EventData } from "@/lib/db/event-types";
import { formatList } from "@/lib/text/format";
import { nameSource } from "./sources";

export function describeCheck({ paths, source }: EventData["context.checked"]): string {
  return `Only ${nameSource(source)} had named ${formatList(paths)}, so Belay looks first.`;
}

export function describeRefresh({ discarded }: EventData["context.refreshed"]): string {
  return `Dropped ${formatList(["what models wrote", ...discarded.map(nameSource)])}.`;
}
