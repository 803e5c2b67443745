/** The opening mark, and the first key. A comment with a blank line below it is a heading. */
const OPENING = /^\s*(---|\+\+\+)[ \t]*\n\s*(?:#.*\n){0,50}(?:[\p{L}\d_.-]+ *[:=]|\[\w)/u;
const CLOSING = /\n(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|$)/;
/** A line that is neither YAML nor TOML, or one with code in it: Markdown between two rulers. */
const MARKDOWN = /^(?![\s#[\]{}-]|$|["']?[\p{L}\d_. -]+["']? *[:：=])|`|~~~/mu;

/** The text with its front matter blanked, so that every line keeps its number. */
export function bodyOf(text: string): string {
  const opening = OPENING.exec(text);
  if (!opening) return text;
  const start = text.indexOf("\n", text.indexOf(opening[1] ?? "")) + 1;
  const closing = CLOSING.exec(text.slice(start));
  if (!closing || MARKDOWN.test(text.slice(start, start + closing.index))) return text;
  const end = start + closing.index + closing[0].length;
  return text.slice(0, end).replace(/.+/g, "") + text.slice(end);
}
