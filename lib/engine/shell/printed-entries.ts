import type { Entry } from "./facts";

/** For GNU `find -printf`: all that an `Entry` holds. No name can hold the NULs that end it. */
export const ENTRY_FORMAT = "%y %s %T@ %n %i %U %p\\0%l\\0";

const TYPES = new Map<string, Entry["type"]>([
  ["d", "folder"],
  ["l", "link"],
  ["b", "device"],
  ["c", "device"],
]);
const ZERO = "0".charCodeAt(0);
const MINUS = "-".charCodeAt(0);
const FILE = "f".charCodeAt(0);
/** find prints ten decimals of a second, of which the last is always 0. */
const TICKS_PER_MS = 1e7;

/**
 * Reads what find prints in `ENTRY_FORMAT`, piece by piece, with each path as printed. Scanned by
 * hand, since splitting would make seven strings for every file.
 */
export class EntryReader {
  readonly entries: Entry[] = [];
  private text = "";
  private at = 0;

  /** Whether the output so far stops within an entry. */
  get isCut(): boolean {
    return this.at < this.text.length;
  }

  read(piece: string): this {
    // Joined, because a string made with `+` is slower to index.
    const text = (this.text = [this.text.slice(this.at), piece].join(""));
    this.at = 0;
    for (;;) {
      const pathEnd = text.indexOf("\0", this.at);
      if (pathEnd === -1) return this;
      const hasTarget = text.charCodeAt(pathEnd + 1) !== 0;
      const end = hasTarget ? text.indexOf("\0", pathEnd + 1) : pathEnd + 1;
      if (end === -1) return this;
      this.entries.push(this.entry(pathEnd, end));
      this.at = end + 1;
    }
  }

  private entry(pathEnd: number, end: number): Entry {
    const { text, at } = this;
    const type = text.charCodeAt(at) === FILE ? "file" : (TYPES.get(text.charAt(at)) ?? "other");
    this.at += 2;
    const bytes = this.number();
    const modifiedMs = this.number() * 1000 + this.number() / TICKS_PER_MS;
    const hardLinks = this.number();
    const inode = this.number();
    const owner = this.number();
    const target = type === "link" ? text.slice(pathEnd + 1, end) : undefined;
    return {
      path: text.slice(this.at, pathEnd),
      type,
      bytes,
      modifiedMs,
      hardLinks,
      inode,
      owner,
      target,
    };
  }

  private number(): number {
    const { text, at: start } = this;
    const isNegative = text.charCodeAt(start) === MINUS;
    let at = isNegative ? start + 1 : start;
    let value = 0;
    for (let digit; (digit = text.charCodeAt(at++) - ZERO) >= 0 && digit <= 9;) {
      value = value * 10 + digit;
    }
    this.at = at;
    // Inodes on network and overlay disks use all 64 bits, which must round as in Node's `lstat`.
    if (value > Number.MAX_SAFE_INTEGER) return Number(text.slice(start, at));
    return isNegative ? -value : value;
  }
}

export function parseEntries(output: string): Entry[] {
  return new EntryReader().read(output).entries;
}
