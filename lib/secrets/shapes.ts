// Secrets that can be told by their form alone. Every pattern stays within a line, and none can
// fail after an unbounded scan from more than one place, which keeps the search linear.
import { type Span, valueSpans } from "./spans";

const TOKEN_SHAPES = [
  /gh[pousr]_[A-Za-z0-9]{30,}/,
  /github_pat_\w{30,}/,
  /glpat-[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /sk-(?:ant|proj)-[\w-]{20,}/,
  /sk-[A-Za-z0-9]{32,}/,
  /[rs]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16,}/,
  /AIza[\w-]{35,}/,
  /(?:belay|hf|npm|whsec|dop_v1)_[A-Za-z0-9]{30,}/,
  /hv[bs]\.[\w-]{24,}/,
  /SG\.[\w-]{22}\.[\w-]{43,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];
const TOKEN = new RegExp(
  `(?<![\\w-])(?<value>${TOKEN_SHAPES.map((shape) => shape.source).join("|")})`,
  "g",
);
const WEBHOOK = /hooks\.slack\.com\/services\/(?<value>[\w/]{20,})/g;
const URL_PASSWORD = /:\/\/[^\s/:@"'`]*:(?<value>[^\s/"'`]+)(?=@)/g;
const AUTHORIZATION =
  /authorization["']?[ \t]{0,8}[:=][ \t]{0,8}["']?(?:basic|bearer|token|apikey|negotiate) {1,8}(?<value>[^\s"'`,;]+)/gi;
const BARE_AUTHORIZATION =
  /(?:authorization["']?: {0,8}["']?|\bbearer )(?<value>[\w.+/=~-]{16,})/gi;

/** The endings that mark a variable, key or header as holding a secret. */
export const SECRET_NAME =
  /pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[_-]?key|_(?:pass|pwd|auth)|rediscli_auth|sshpass/i;

export function shapeSpans(text: string): Span[] {
  return [
    ...valueSpans(text, TOKEN),
    ...valueSpans(text, WEBHOOK),
    ...valueSpans(text, URL_PASSWORD, (value) => !isPlaceholder(value)),
    ...valueSpans(text, AUTHORIZATION, (value) => !isPlaceholder(value)),
    ...valueSpans(text, BARE_AUTHORIZATION, (value) => /\d/.test(value)),
  ];
}

/** A variable, template, path or switch: it says where a secret is, or whether there is one. */
export function isPlaceholder(value: string): boolean {
  return (
    /^(?:\$[({]|\$[A-Z_][A-Z\d_]*$|\{\{|<[\w -]*>?$|[*.…|>[{=-]+$)/.test(value) ||
    /^(?:~|\.{0,2})\/[a-z\d_./-]*$/.test(value) ||
    /^(?:true|false|yes|no|on|off|null|none)$/i.test(value)
  );
}
