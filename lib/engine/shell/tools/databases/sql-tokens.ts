export type Dialect = "postgres" | "mysql" | "sqlite" | "clickhouse";

/** A `word` is in lower case, and a `name` is a quoted identifier without its quotes. */
export interface Token {
  type: "word" | "name" | "string" | "meta" | "sign";
  text: string;
  /** Where it stands in the script, once each line ends in a plain line feed. */
  start: number;
  end: number;
}

const WORD = String.raw`[\w\u0080-\uffff][\w$\u0080-\uffff]*`;
/** Server settings decide whether a backslash escapes a quote, so text that has one is refused. */
const quoted = (mark: string): string => String.raw`${mark}(?:[^${mark}\\]|\\[^${mark}])*${mark}`;
/** Servers differ on comments that nest, and MySQL runs those that start with `!`. */
const BLOCK_COMMENT = String.raw`/\*(?!M?!)(?:(?!/\*|\*/)[^])*\*/`;
const NAMES = `${quoted('"')}|${quoted("`")}`;
const NEVER = "(?!)";

const LEXERS: Record<Dialect, RegExp> = {
  postgres: lexer({
    comment: "--.*",
    meta: String.raw`\\.*`,
    string: String.raw`(?<tag>\$(?:[a-zA-Z_]\w*)?\$)[^]*?\k<tag>`,
    name: quoted('"'),
  }),
  mysql: lexer({ comment: String.raw`(?:--(?=[ \t\n])|#)[^\n]*`, name: NAMES }),
  sqlite: lexer({
    comment: String.raw`--[^\n]*`,
    // A line of `go` or `/` ends a statement.
    meta: String.raw`(?<=^|\n)\..*|(?<=(?:^|\n)\s*)(?:[gG][oO]\b|/(?!\*))`,
    name: String.raw`${NAMES}|\[[^\]]*\]`,
  }),
  clickhouse: lexer({ comment: String.raw`(?:--|//|#[ !])[^\n]*`, name: NAMES }),
};

/** No token matches `:name`, which psql replaces with the text of a variable. */
function lexer(parts: { comment: string; name: string; meta?: string; string?: string }): RegExp {
  return new RegExp(
    String.raw`\s+|${parts.comment}|${BLOCK_COMMENT}|(?<meta>${parts.meta ?? NEVER})|` +
      `(?<string>${quoted("'")}|${parts.string ?? NEVER})|(?<name>${parts.name})|(?<word>${WORD})|` +
      String.raw`(?<sign>\\[gG]|::|(?!/\*|:[a-zA-Z_'"{])[-+*/<>=~!@#%^&|?(),.;:[\]])`,
    "gy",
  );
}

/** The tokens of each statement. `complete` is false if some text could not be read for certain. */
export function splitStatements(
  sql: string,
  dialect: Dialect,
): { statements: Token[][]; complete: boolean } {
  const text = sql.replaceAll("\r\n", "\n");
  const statements: Token[][] = [];
  let current: Token[] = [];
  let length = 0;
  for (const { 0: all, groups = {} } of text.matchAll(LEXERS[dialect])) {
    const [start, end] = [length, (length += all.length)];
    if (groups.meta) statements.push([{ type: "meta", text: all.trim(), start, end }]);
    else if (groups.string) current.push({ type: "string", text: all, start, end });
    else if (groups.name) current.push({ type: "name", text: all.slice(1, -1), start, end });
    else if (groups.word) current.push({ type: "word", text: all.toLowerCase(), start, end });
    else if (groups.sign && !/^[;\\]/.test(all))
      current.push({ type: "sign", text: all, start, end });
    else if (groups.sign) {
      statements.push(current);
      current = [];
    }
  }
  return {
    statements: [...statements, current].filter((tokens) => tokens.length > 0),
    // Only some servers end a comment at these line breaks.
    complete: length === text.length && !/[\r\u2028\u2029]/.test(text),
  };
}
