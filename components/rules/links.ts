import type { Source } from "@/lib/engine/rules";

/** A page about a host's rules, open at a file and line where those are given. */
export function ruleHref(
  hostId: number,
  { file, line }: Partial<Source> = {},
  page: string = "/rules",
): string {
  const query = new URLSearchParams({ host: String(hostId), ...(file && { file }) });
  return `${page}?${query}${line ? `#L${line}` : ""}`;
}

export function versionHref(id: number): string {
  return `/rules/history/${id}`;
}
