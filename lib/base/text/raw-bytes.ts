// A file name is bytes, and need not be UTF-8. So that such a name can be listed and found again,
// each byte that is not part of a character is carried as one private-use character.
import { isUtf8 } from "node:buffer";
import { FIRST_RAW_BYTE, hasRawBytes } from "./format";

/** In text read as Latin-1: what has the shape of one UTF-8 character, or else one high byte. */
const CHARACTER =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export function nameFromBytes(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes) && !hasRawBytes(text)) return text;
  return bytes.toString("latin1").replace(CHARACTER, (sequence) => {
    const part = Buffer.from(sequence, "latin1");
    if (isUtf8(part) && !hasRawBytes(part.toString())) return part.toString();
    return String.fromCodePoint(...[...part].map((byte) => FIRST_RAW_BYTE + byte));
  });
}

/** The name as `node:fs` must be given it. */
export function onDisk(name: string): string | Buffer {
  if (!hasRawBytes(name)) return name;
  return Buffer.concat(
    [...name].map((character) =>
      hasRawBytes(character)
        ? Buffer.of((character.codePointAt(0) ?? 0) - FIRST_RAW_BYTE)
        : Buffer.from(character),
    ),
  );
}

/** Reads a stream of names. A piece may end within a character, which then waits for the next. */
export class NameDecoder {
  private held: Buffer = Buffer.alloc(0);

  write(piece: Buffer): string {
    const bytes = this.held.length > 0 ? Buffer.concat([this.held, piece]) : piece;
    const start = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
    const end = start === -1 ? bytes.length : Math.max(0, bytes.length - 3) + start;
    this.held = bytes.subarray(end);
    return nameFromBytes(bytes.subarray(0, end));
  }

  end(): string {
    return nameFromBytes(this.held);
  }
}
