// Secrets that can be told by their form alone. Every pattern stays within a line, and none can
// fail after an unbounded scan from more than one place, which keeps the search linear.
import { type Span, valueSpans } from "./spans";
import { vendorSpans } from "./vendors";

/** Those that secretlint does not know, or knows only at one exact length. */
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
  /(?:gl(?:ptt|rt|dt|sa|c)[-_]|xapp-|gsk_|dckr_pat_|tskey-|pypi-|ya29\.|GOCSPX-|dapi|AGE-SECRET-KEY-1)[\w-]{20,}/,
  /hv[bs]\.[\w-]{24,}/,
  /SG\.[\w-]{22}\.[\w-]{43,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];
const TOKEN = new RegExp(
  `(?<![\\w-])(?<value>${TOKEN_SHAPES.map((shape) => shape.source).join("|")})`,
  "g",
);
const WEBHOOK =
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<value>[\w/-]{20,})/g;
/** Digits and a slash are a port and a path, as in `https://host:8443/a@b`, unless a database is meant. */
const URL_PASSWORD =
  /:\/\/[^\s/:@"'`]{0,200}:(?!(?<=https?:\/\/[^/]{0,201})\d+\/)(?<value>[^\s"'`]{1,400})(?=@)/g;
const URL_TOKEN = /:\/\/(?=[^@]{0,200}\d)(?<value>[\w-]{24,200})(?=@)/g;
/** Go's address of a MySQL server, a line of .pgpass, and a line of curl's cookie jar. */
const FIELDS = [
  /(?<![\w.-])[\w.-]{1,60}:(?<value>[^\s"'@]{1,200})(?=@(?:tcp|unix)\()/g,
  /^[\w.*-]{1,200}:(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):(?:[A-Za-z_][\w.@-]{0,62}|\*):(?<value>\S{1,400})$/gm,
  /\t(?:TRUE|FALSE)\t\d{1,12}\t[^\t\n]{1,200}\t(?<value>\S+)/g,
];
/** A hash can be cracked. */
const PASSWORD_HASH =
  /(?<value>\$(?:2[aby]|[156y]|apr1|argon2i?d?)\$[\w./$=,+]{20,}|SCRAM-SHA-256\$\d+:[\w+/=$:]{20,})/g;
const DOCKER_LOGIN = /"auth\\?": ?\\?"(?<value>[A-Za-z0-9+/=]{8,})/g;
const AUTHORIZATION =
  /authorization["']?[ \t]{0,8}[:=][ \t]{0,8}["']?(?:basic|bearer|token|apikey|negotiate) {1,8}(?<value>[^\s"'`,;]+)/gi;
const BARE_AUTHORIZATION =
  /(?:authorization["']?: {0,8}["']?|\bbearer )(?<value>[\w.+/=~-]{16,})/gi;

export function shapeSpans(text: string): Span[] {
  return [
    ...valueSpans(text, TOKEN),
    ...vendorSpans(text),
    ...[WEBHOOK, URL_TOKEN, PASSWORD_HASH, DOCKER_LOGIN].flatMap((it) => valueSpans(text, it)),
    ...FIELDS.flatMap((it) => valueSpans(text, it, (value) => !isPlaceholder(value))),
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
    /^(?:~|\/(?:etc|run|var|opt|srv|usr|home|root|mnt|Users))\/[\w./-]*$/.test(value) ||
    /^(?:true|false|yes|no|on|off|null|none)$/i.test(value)
  );
}
