// Secrets that are told by what stands before them: a flag, a header or a few words.
import { isSecretName } from "@/lib/engine/shell";
import { settingSpans } from "./settings";
import { isPlaceholder } from "./shapes";
import { type Span, valueSpans } from "./spans";
import { valuesAfter } from "./values";
import { isLink, isStatus } from "./wording";

interface Label {
  pattern: RegExp;
  /** Whether an unquoted word here may simply be the sentence going on. */
  isProse(word: string, followedByWord: boolean): boolean;
}

const LABELS: Label[] = [
  {
    pattern:
      /\b(?:password|passphrase|token|api key)(?: (?:for|of|to)(?: \S{1,40}){1,3}?)? is:? /gi,
    isProse: (word) => isStatus(word) || isLink(word),
  },
  {
    pattern: /(?<![\w-])--(?:password|token|api-key|requirepass) /gi,
    isProse: (word, followedByWord) =>
      word.startsWith("-") || (followedByWord && /^[a-z]+$/.test(word)),
  },
  {
    pattern: /\b(?:password|identified by) /gi,
    isProse: (word) => !/^(?=.*\d)(?=.*[A-Za-z]).{6}/.test(word),
  },
  // A line of .netrc, and the signature of a signed address.
  { pattern: /\bmachine \S{1,200} login \S{1,200} password |[?&]sig=/g, isProse: () => false },
  // A user in a Redis ACL, and a community in snmpd.conf.
  { pattern: /^user (?:\S{1,200} ){1,10}?>|^r[ow]community6? +/gm, isProse: () => false },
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
const MARKDOWN_LABEL =
  /(?:\*\*[:：]|[:：]\*\*|：|(?::| is:?)(?=[ \t]{0,40}`))(?<=(?<name>(?:api )?[\w.-]{1,80})(?:\*\*[:：]|[:：]\*\*|[:：]| is:?))[ \t]{0,40}`?(?<value>[!#-&(-_a-~]{6,})/gi;
const CLIENT_FLAG = new RegExp(`\\b(?:${CLIENT_FLAGS.join("|")})["']?(?<value>[^\\s"'\`;]+)`, "g");
const COOKIES =
  /\b(?<set>set-)?cookie\\?["']?[:=] ?\\?["']?(?<value>[\w.-]{1,100}=[^\n"'\\]{1,8000})/gi;
const COOKIE = /(?:^|; ?)[\w.-]{1,100}=(?<value>[^;\s]+)/g;

/** `isCommand` is for text that a shell runs, in which a value never reaches past its word. */
export function labelledSpans(text: string, isCommand = false): Span[] {
  const isSecret = (value: string, { name = "" }): boolean =>
    isSecretName(name) && isUnlikeAName(value);
  return [
    ...settingSpans(text, isCommand),
    ...LABELS.flatMap((each) => spansAfter(each, text, isCommand)),
    ...cookieSpans(text),
    ...valueSpans(text, CLIENT_FLAG, (value) => !isPlaceholder(value)),
    ...valueSpans(text, MARKDOWN_LABEL, isSecret),
    ...valueSpans(text, CHINESE_LABEL, (value) => !isPlaceholder(value)),
  ];
}

/** In a document, a label is as often followed by a word, a path or the name of a variable. */
export function isUnlikeAName(value: string): boolean {
  return /\d/.test(value) && !/^(?:[/~.]|[A-Z\d]+_[A-Z\d_]+$)/.test(value) && !isPlaceholder(value);
}

function spansAfter({ pattern, isProse }: Label, text: string, isCommand: boolean): Span[] {
  return [...valuesAfter(text, pattern, isCommand)].flatMap(([value]) => {
    const isFollowed = /^ \S/.test(text.slice(value.end, value.end + 2));
    return !value.isQuoted && isProse(value.text, isFollowed) ? [] : value;
  });
}

/** Any cookie may be a session's. After the one that `Set-Cookie` sets come its path and expiry. */
function cookieSpans(text: string): Span[] {
  return [...text.matchAll(COOKIES)].flatMap((match) => {
    const { set, value: list = "" } = match.groups ?? {};
    const offset = match.index + match[0].length - list.length;
    const cookies = valueSpans(
      set ? (list.split(";", 1)[0] ?? "") : list,
      COOKIE,
      (it) => !isPlaceholder(it),
    );
    return cookies.map(({ start, end }) => ({ start: offset + start, end: offset + end }));
  });
}
