import { hasRawBytes } from "@/lib/base";
import { hasGlob, textMatcher, unescapeGlob } from "../glob";
import { LIMITS } from "../limits";
import { below } from "../paths";
import type { Disk } from "./disk";

export interface Matches {
  /** Spelled as the pattern spells them, in byte order. */
  paths: string[];
  /** False if a folder could not be read, its contents are open, or there are too many. */
  complete: boolean;
}

/** Whether `*` matches names that start with a dot. `with-parent`: no, but `.*` matches `.` and `..`. */
type Dots = "hidden" | "shown" | "with-parent";

export async function expandGlob(
  disk: Disk,
  pattern: string,
  cwd: string,
  dots: Dots,
): Promise<Matches> {
  const absolute = (path: string): string => (path.startsWith("/") ? path : below(cwd, path));
  const segments = pattern.split("/");
  let paths = [""];
  let complete = true;

  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (!hasGlob(segment)) {
      paths = paths.map((path) => path + unescapeGlob(segment) + slash);
      continue;
    }
    const matcher = textMatcher(segment);
    const seesDots = dots === "shown" || /^\\?\./.test(segment);
    const found: string[] = [];
    for (const path of paths) {
      const place = await disk.resolve(absolute(path), true);
      const names = place.node ? await disk.names(place.path) : (place.absence ?? "missing");
      const isOpen = place.unsure || disk.overlay.shakyFolders.has(place.path);
      if (names === "hidden" || isOpen) complete = false;
      // In a name that is not UTF-8, shells differ on what one character is.
      if (/[?[]/.test(segment) && Array.isArray(names) && names.some(hasRawBytes)) complete = false;
      const special = dots === "with-parent" ? [".", ".."] : [];
      for (const name of typeof names === "string" ? [] : [...special, ...names]) {
        if ((seesDots || name[0] !== ".") && matcher.test(name)) found.push(path + name + slash);
      }
      if (found.length <= LIMITS.files.most) continue;
      complete = false;
      break;
    }
    paths = found;
  }

  if (hasGlob(segments.at(-1) ?? "")) return { paths: paths.sort(), complete };
  const existing: string[] = [];
  for (const path of paths) {
    const { node, absence } = await disk.resolve(absolute(path), false);
    if (node) existing.push(path);
    if (absence === "hidden") complete = false;
  }
  return { paths: existing.sort(), complete };
}
