const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

/** Decimal units, as in rule files. */
export function formatBytes(bytes: number): string {
  let size = Math.abs(bytes);
  let unit = 0;
  while (size >= 999.5 && unit < BYTE_UNITS.length - 1) {
    size /= 1000;
    unit += 1;
  }
  const rounded = Number(size.toFixed(size < 100 ? 1 : 0));
  return `${bytes < 0 ? "-" : ""}${rounded} ${BYTE_UNITS[unit]}`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = ms / 1000;
  if (seconds < 10) return `${Number(seconds.toFixed(1))} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 36 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86_400)} days`;
}

export function formatNumber(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 file", "1,200 files". */
export function plural(count: number, noun: string, many: string = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : many}`;
}

/** "Ada, Bo and Cy". */
export function formatList(items: string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** "2027-01-05 09:30:00" */
export function formatUtc(at: Date): string {
  return at.toISOString().slice(0, 19).replace("T", " ");
}

/** A byte of a file name that is not UTF-8 is carried as this code point plus the byte. */
export const FIRST_RAW_BYTE = 0x10fe00;
const RAW_BYTE = /[\u{10fe80}-\u{10feff}]/u;

export function hasRawBytes(text: string): boolean {
  return RAW_BYTE.test(text);
}

/** "U+200B", or "byte 0xE9" */
export function formatCodePoint(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = (value: number): string => value.toString(16).toUpperCase();
  if (hasRawBytes(character)) return `byte 0x${hex(code - FIRST_RAW_BYTE)}`;
  return `U+${hex(code).padStart(4, "0")}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
