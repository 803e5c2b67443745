import type { Entry } from "./facts";

/** For GNU `find -printf`: all that an `Entry` holds. No name can hold the NULs that end it. */
export const ENTRY_FORMAT = "%y %s %T@ %n %i %p\\0%l\\0";

const TYPES: Record<string, Entry["type"]> = {
  f: "file",
  d: "folder",
  l: "link",
  b: "device",
  c: "device",
};
const ZERO = "0".charCodeAt(0);
/** find prints ten decimals of a second, of which the last is always 0. */
const TICKS_PER_MS = 1e7;

/**
 * Reads what find printed in `ENTRY_FORMAT`, with each path as printed. `rest` is an unfinished
 * entry at the end. Scanned by hand, since splitting would make seven strings for every file.
 */
export function parseEntries(text: string): { entries: Entry[]; rest: string } {
  const entries: Entry[] = [];
  let at = 0;
  const number = (): number => {
    const sign = text[at] === "-" ? -1 : 1;
    if (sign < 0) at += 1;
    let value = 0;
    for (let digit; (digit = text.charCodeAt(at++) - ZERO) >= 0 && digit <= 9;) {
      value = value * 10 + digit;
    }
    return sign * value;
  };

  for (;;) {
    const pathEnd = text.indexOf("\0", at);
    const end = text[pathEnd + 1] === "\0" ? pathEnd + 1 : text.indexOf("\0", pathEnd + 1);
    if (pathEnd === -1 || end === -1) return { entries, rest: text.slice(at) };

    const type = TYPES[text.charAt(at)] ?? "other";
    at += 2;
    const bytes = number();
    const modifiedMs = number() * 1000 + number() / TICKS_PER_MS;
    const hardLinks = number();
    const inodeAt = at;
    let inode = number();
    // Network and overlay disks use all 64 bits, which must round as they do in Node's `lstat`.
    if (inode > Number.MAX_SAFE_INTEGER) inode = Number(text.slice(inodeAt, at));
    const target = type === "link" ? text.slice(pathEnd + 1, end) : undefined;
    const path = text.slice(at, pathEnd);
    entries.push({ path, type, bytes, modifiedMs, hardLinks, inode, target });
    at = end + 1;
  }
}
