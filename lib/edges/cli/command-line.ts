import { quoteIfNeeded } from "@/lib/engine/shell";

/** One word is a command line. Several have been through the caller's shell, and stay as they are. */
export function commandOf(words: string[]): string {
  if (words.length === 1) return words[0] ?? "";
  return words.map(quoteIfNeeded).join(" ");
}
