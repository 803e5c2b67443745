/** Text as editors save it: UTF-8, UTF-16, GBK or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  // Without a byte order mark, UTF-16 shows in the zero half of the first character.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) {
    return new TextDecoder("utf-16le").decode(bytes);
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) {
    return new TextDecoder("utf-16be").decode(bytes);
  }
  return (
    strictly("utf-8", bytes) ??
    (looksChinese(bytes) ? strictly("gb18030", bytes) : undefined) ??
    new TextDecoder("windows-1252").decode(bytes)
  );
}

function strictly(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** A common Chinese character is two high bytes, while accented letters mostly stand alone. */
function looksChinese(bytes: Uint8Array): boolean {
  let [alone, paired] = [0, 0];
  for (let at = 0; at < bytes.length; at += 1) {
    if ((bytes[at] ?? 0) < 0x80) continue;
    if ((bytes[++at] ?? 0) < 0x80) alone += 1;
    else paired += 1;
  }
  return paired > alone;
}
