import { posix } from "node:path";
import { each, type Steps } from "@/lib/base";
import { blockSteps } from "./markdown";
import type { SourceFile } from "./sources-schema";
import type { Source } from "./types";

/** Only text documents, so that `@someone` is no import and no key can be pulled onto a page. */
const IMPORT =
  /(?<=^|[\s(（:：])@((?:\\ |[^\s@`,;()（），；。])+\.(?:md|markdown|mdc|txt))(?![\w/-])/gi;

/** The `@path` mentions outside code, as written. */
export function* importsOf(document: SourceFile): Steps<{ path: string; at: Source }[]> {
  if (!document.text.includes("@")) return [];
  const byBlock = yield* each(yield* blockSteps(document), ({ form, text, file, line }) => {
    const lines = form === "code" ? [] : text.replace(/`[^`]*`/g, blank).split("\n");
    return lines.flatMap((words, offset) =>
      [...words.matchAll(IMPORT)].flatMap(([mention, path = ""]) => {
        // A file may speak of itself in a sentence.
        if (path === posix.basename(file) && words.trim() !== mention) return [];
        return { path: path.replaceAll("\\ ", " "), at: { file, line: line + offset } };
      }),
    );
  });
  return byBlock.flat();
}

function blank(code: string): string {
  return code.replace(/.+/g, "_");
}
