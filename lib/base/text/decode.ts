import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { LineError } from "../errors";

/** What a decoder leaves in place of bytes that it cannot read. */
export const REPLACEMENT = "\ufffd";

const SAVE_AS_UTF8 =
  'Save it as UTF-8: choose that encoding in your editor\'s "Save as", or convert it, as with ' +
  "`iconv -f WINDOWS-1252 -t UTF-8` (name the encoding that it is in).";

/**
 * Reads UTF-8, or what a byte order mark says. Anything else is refused with its line, as a guess
 * could misread a path. `name` starts the error's message.
 */
export function decodeText(bytes: Uint8Array, name: string = "The text"): string {
  const text = legacyHookDecode(bytes);
  // UTF-16 with no mark can be valid UTF-8, but has a zero byte beside each ASCII character.
  const at = text.search(isUtf8(bytes) ? /\0/ : /[\0\ufffd]/);
  if (at === -1) return text;
  const cause = text.includes("\0")
    ? "this is not text, or is UTF-16 with no byte order mark"
    : "this line is not valid UTF-8";
  throw new LineError({ file: name, line: lineOf(text, at), problem: `${cause}. ${SAVE_AS_UTF8}` });
}

/** The line, from 1, of the character at `offset`. */
export function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
