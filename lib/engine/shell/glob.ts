const CLASSES: Record<string, string> = {
  alnum: "\\p{L}\\p{Nd}",
  alpha: "\\p{L}",
  blank: " \\t",
  cntrl: "\\p{Cc}",
  digit: "0-9",
  graph: "\\S",
  lower: "\\p{Ll}",
  print: "\\P{Cc}",
  punct: "\\p{P}\\p{S}",
  space: "\\s",
  upper: "\\p{Lu}",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};
const TOKEN = /\\[^]|\*+|\?|\[[!^]?\]?(?:\[:\w+:\]|\\[^]|[^\]\\/]){0,255}\]|[^]/gu;
const SET_ITEM = /\[:(\w+):\]|\\?([^])(?:-\\?([^]))?/gu;

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]]/g, "\\$&");
}

export function unescapeGlob(pattern: string): string {
  return pattern.replace(/\\([^])/g, "$1");
}

export function hasGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern) && (pattern.match(TOKEN) ?? []).some(isWild);
}

/** Matches whole text, where `*` also crosses `/`. */
export function textMatcher(pattern: string): RegExp {
  return new RegExp(`^${translate(pattern, "[^]")}$`, "u");
}

/** Matches a path that the pattern names, or one below it. `**` crosses folders. */
export function pathMatcher(pattern: string): RegExp {
  const segments = pattern.split("/").filter(Boolean);
  const source = segments.map((it) => (it === "**" ? "(?:/[^/]+)*" : `/${translate(it, "[^/]")}`));
  return new RegExp(`^${source.join("")}(?=/|$)`, "u");
}

function isWild(token: string): boolean {
  return /^(\*|\?|\[(?![!^]?\]$).)/su.test(token);
}

function translate(pattern: string, any: string): string {
  const tokens = pattern.match(TOKEN) ?? [];
  return tokens
    .map((token) => {
      if (!isWild(token)) return [...unescapeGlob(token)].map(literal).join("");
      if (token.startsWith("[")) return `(?=${any})${translateSet(token.slice(1, -1))}`;
      return token === "?" ? any : `${any}*`;
    })
    .join("");
}

function translateSet(body: string): string {
  const negated = /^[!^]/.test(body);
  const items = [...body.slice(negated ? 1 : 0).matchAll(SET_ITEM)].map(([, name, from, to]) => {
    if (from === undefined) return CLASSES[name ?? ""] ?? "";
    if (to === undefined) return literal(from);
    return codeOf(from) <= codeOf(to) ? `${literal(from)}-${literal(to)}` : "";
  });
  return `[${negated ? "^" : ""}${items.join("")}]`;
}

function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

function literal(character: string): string {
  return /\w/.test(character) ? character : `\\u{${codeOf(character).toString(16)}}`;
}
