// Secrets that are told by what stands before them: a key, a flag or a few words.
import { isPlaceholder, SECRET_NAME } from "./shapes";
import { type Span, valueSpans } from "./spans";

const GAP = "[ \\t]{0,40}";
const VALUE = [
  /"(?<double>[^"\\\n]*(?:\\.[^"\\\n]*){0,1024})/,
  /'(?<single>[^'\n]*)/,
  /\\"(?<escaped>[^"\\\n]*)/,
  // An ampersand ends the value only where a query string or a command line goes on.
  /(?<bare>[^\s"'`;&]+(?:&(?![\w-]{1,40}=|&)[^\s"'`;&]+){0,16})/,
]
  .map((form) => form.source)
  .join("|");

interface Label {
  pattern: RegExp;
  /** Whether an unquoted word here may simply be the sentence going on. */
  isProse(word: string, followedByWord: boolean): boolean;
}

const STATES =
  /^(?:\w+(?:ed|ing)|not|set|unset|empty|blank|wrong|incorrect|correct|invalid|valid|unknown|weak|strong|secret|optional|mandatory|ok|good|bad|old|new|safe|stale|gone|hidden|known|lost|fine|here|there|below|above|different|unavailable)$/i;
const LINKS =
  /^(?:an?|the|in|at|on|to|for|from|by|of|with|under|inside|too|very|still|now|never|always|only|also|no|kept|sent|read|held|shown|set|written|given|what|where|your|our|my|its|their|this|that|about|as|being|available|\w+ly)$/i;

const LABELS: Label[] = [
  { pattern: label(`(?:${SECRET_NAME.source})=`), isProse: () => false },
  {
    pattern: label(`(?<!/)(?:${SECRET_NAME.source})(?:\\\\?["'])?${GAP}(?::|=>?)${GAP}`),
    isProse: (word, followedByWord) =>
      STATES.test(word) || (followedByWord && /^[A-Za-z][a-z]*$/.test(word)),
  },
  {
    pattern: label(
      "\\b(?:password|passphrase|token|api key)(?: (?:for|of|to)(?: \\S{1,40}){1,3}?)? is:? ",
    ),
    isProse: (word) => STATES.test(word) || LINKS.test(word),
  },
  {
    pattern: label("(?<![\\w-])--(?:password|token|api-key) "),
    isProse: (word, followedByWord) =>
      word.startsWith("-") || (followedByWord && /^[a-z]+$/.test(word)),
  },
  {
    pattern: label("\\b(?:password|identified by) "),
    isProse: (word) => !/^(?=.*\d)(?=.*[A-Za-z]).{6}/.test(word),
  },
];
const OTHER_WORDS = "(?:[^\\n|;&]{0,200}? )?";
const CLIENT_FLAGS = [
  `(?:mysql|mariadb)[\\w-]{0,8} ${OTHER_WORDS}-p`,
  "sshpass -p ?",
  `redis-cli ${OTHER_WORDS}-a `,
  `(?:docker|podman|oc|registry) login ${OTHER_WORDS}-p[ =]?`,
  `mongo(?:sh|dump|restore|export) ${OTHER_WORDS}-p (?!-)`,
  `curl ${OTHER_WORDS}(?:-[A-Za-z]{0,6}[uU] ?|--(?:proxy-)?user[ =])["']?[^\\s:"']{0,100}:`,
];
/** "Password", "key" or "token". No space ends the value: the first Chinese character does. */
const CHINESE_LABEL =
  /(?:密码|口令|密钥|令牌) ?(?:[是为][:：]?|[:：=]) ?[`"'“]?(?<value>[!#-&(-_a-~]{4,})/g;
/** As in a rule file: the label in bold or with a full-width colon, or the value as code. */
const MARKDOWN_LABEL = new RegExp(
  `(?:${SECRET_NAME.source}|api key)(?:\\*\\*[:：]|[:：]\\*\\*|：|(?::| is:?)(?=${GAP}\`))${GAP}\`?(?<value>[!#-&(-_a-~]{6,})`,
  "gi",
);
const CLIENT_FLAG = new RegExp(`\\b(?:${CLIENT_FLAGS.join("|")})["']?(?<value>[^\\s"'\`;]+)`, "g");

export function labelledSpans(text: string): Span[] {
  return [
    ...LABELS.flatMap((each) => spansAfter(each, text)),
    ...valueSpans(text, CLIENT_FLAG, (value) => !isPlaceholder(value)),
    ...valueSpans(text, MARKDOWN_LABEL, isUnlikeAName),
    ...valueSpans(text, CHINESE_LABEL, (value) => !isPlaceholder(value)),
  ];
}

/** Such a label is as often followed by a word, a path or the name of a variable. */
function isUnlikeAName(value: string): boolean {
  return /\d/.test(value) && !/^(?:[/~.]|[A-Z\d]+_[A-Z\d_]+$)/.test(value) && !isPlaceholder(value);
}

function label(source: string): RegExp {
  return new RegExp(`${source}(?:${VALUE})`, "gi");
}

function spansAfter({ pattern, isProse }: Label, text: string): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(pattern)) {
    const { double, single, escaped, bare } = match.groups ?? {};
    const written = double ?? single ?? escaped ?? bare ?? "";
    const end = match.index + match[0].length;
    const value = bare === undefined ? written.trimEnd() : withoutPunctuation(bare);
    if (value === "" || isPlaceholder(value)) continue;
    if (bare !== undefined && isProse(value, /^ \S/.test(text.slice(end, end + 2)))) continue;
    spans.push({ start: end - written.length, end: end - written.length + value.length });
  }
  return spans;
}

function withoutPunctuation(word: string): string {
  let length = word.length;
  while (length > 0 && ".,:)}".includes(word.charAt(length - 1))) length -= 1;
  return word.slice(0, length);
}
