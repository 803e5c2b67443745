// Secrets that are told by the name of the setting that holds them.
import { isSecretName } from "@/lib/engine/shell";
import { isPlaceholder } from "./shapes";
import { HIDDEN, type Span, valueSpans } from "./spans";
import { matchAt, type Value, valuesAfter } from "./values";
import { isSentence, isStatus } from "./wording";

const NAME = String.raw`[A-Za-z_][\w.-]{0,80}`;
const QUOTE = String.raw`(?:\\?["'])?`;
const GAP = String.raw`[ \t]{0,40}`;
/** `name=`, `"name": `, `'name' => ` and `$conf['name'] = `. The sign is found first, as it is rarer. */
const ASSIGNMENT = new RegExp(
  String.raw`(?:=>?|:=?)(?<=(?<name>${NAME})${QUOTE}\]?${GAP}(?<sign>=>?|:=?))${GAP}`,
  "g",
);
/** Other ways to put a name before its value. */
const PAIRS = [
  // A variable of a Kubernetes pod, in YAML or JSON, and a setting of .NET.
  String.raw`(?:name|key)${QUOTE} ?[:=] ?${QUOTE}(?<name>${NAME})${QUOTE},?\s{0,200}(?:[\w./-]{0,100}\d[-:][ \t]{0,200})?${QUOTE}(?:parameter)?value${QUOTE} ?[:=] ?`,
  // The same with the value first.
  String.raw`^${GAP}- value: (?=[^\n]{1,4000}\n${GAP}name: ${QUOTE}(?<name>${NAME}))`,
  String.raw`\{\s{0,200}"value": ?(?="[^"\n]{1,4000}",\s{0,200}"name": ?"(?<name>${NAME}))`,
  // YAML, with one word or a quoted value on the line below.
  String.raw`^(?<indent>${GAP})(?<name>${NAME}):\r?\n\k<indent>[ \t]{1,40}(?=(?:"[^"\n]{1,4000}"|\w\S{0,4000}(?<!:))\r?$)`,
  String.raw`\bdefine\( ?["'](?<name>${NAME})["'], ?`,
  // Redis, asked for a setting.
  String.raw`^(?:1\) ")?(?<name>requirepass|masterauth)"?\r?\n(?:2\) )?`,
].map((it) => new RegExp(it, "gim"));
const ELEMENT = new RegExp(String.raw`<(?<name>${NAME})>(?<value>[^<\n]{1,4000})(?=</)`, "g");
/** A line of a file such as redis.conf, with only a space between the two. */
const DIRECTIVE = new RegExp(
  String.raw`^(?:[\w./-]{1,200}:(?:\d+:)?)?[ \t#]{0,40}(?:ENV )?(?<name>${NAME})[ \t]{1,40}(?=(?:"[^"\n]{1,400}"|[^\s=:]\S{0,400});?[ \t]{0,40}\r?$)`,
  "gm",
);
/** What may stand before a setting that has a line to itself: grep's file and number, a bullet, `export`. */
const LINE_START = /(?:^|\n)(?:[\w./-]+[:-](?:\d+[:-])?)?[ \t#+-]*(?:export )?$/;
/** A variable that is quoted whole, as in a systemd unit, a Compose file or `docker inspect`. */
const QUOTED_VARIABLE = /(?:Environment=|[[,"] ?|(?:^|\n)[ \t-]*)(["'])$/;
const REST_OF_LINE = /[^\r\n]{0,4000}/y;
/** What follows a value and is no part of it: a comment, a further setting, or the command that it is for. */
const BEYOND_VALUE =
  /[ \t]#|[ ,] ?[\w.-]+(?:=|: )|, ?$| (?:&&|\|)| (?:[a-z][\w.-]* (?:\S+ ){0,3})?(?:--?[a-z]|\.{0,2}\/\w)/;
/** Source code that fetches a secret. */
const CODE = /^(?:await|new) |^[a-z][\w.]*\((?:\)|["'a-z]|$)/;
const PROGRAM =
  /^ (?:psql|mysql\w*|pg_\w+|redis-cli|docker|kubectl|terraform|node|npm|python\d?|make|sudo|bash|sh|curl|aws|git|restic|borg)\b/;

/** In a command, a value is one word: what comes after it runs, and must be seen. */
export function settingSpans(text: string, isCommand: boolean): Span[] {
  const spans: Span[] = [];
  const isSecret = ({ groups }: RegExpExecArray): boolean => isSecretName(groups?.name ?? "");
  const values = (pattern: RegExp): ReturnType<typeof valuesAfter> =>
    valuesAfter(text, pattern, isCommand, isSecret);
  for (const [value, match] of values(ASSIGNMENT)) {
    const { name = "", sign = "" } = match.groups ?? {};
    const lead = text.slice(Math.max(0, match.index - 300), match.index);
    const before = lead.slice(0, lead.lastIndexOf(name));
    // "cat: /etc/passwd: Permission denied" names a file, and "<secret:key>" a pattern.
    if (sign === ":" && /[/<]$/.test(before)) continue;
    // In a document, "Secrets: Vault holds them" goes on as a sentence.
    const isTitle = sign === ":" && /^[A-Z][a-z]+$/.test(name) && /^[A-Za-z]+$/.test(value.text);
    const ownsLine = !isCommand && !value.isQuoted && !isTitle && LINE_START.test(before);
    const isTight = lead.endsWith(name) && match[0] === "=";
    const quote =
      isTight && !isCommand && !value.isQuoted ? QUOTED_VARIABLE.exec(before)?.[1] : undefined;
    const whole = ownsLine || quote ? toLineEnd(text, value, name, quote) : value;
    if (value.isQuoted || isTight || !isProse(text, whole, name, ownsLine)) spans.push(whole);
  }
  for (const [value] of PAIRS.flatMap((it) => [...values(it)]))
    spans.push(value.isQuoted || isCommand ? value : toLineEnd(text, value, ""));
  for (const [value, { groups }] of values(DIRECTIVE))
    if (isDirective(groups?.name ?? "", value)) spans.push(value);
  const elements = valueSpans(
    text,
    ELEMENT,
    (value, { name = "" }) => isSecretName(name) && !isPlaceholder(value),
  );
  return [...spans, ...elements];
}

/** A password in a settings file can hold spaces, semicolons and quotation marks. */
function toLineEnd(text: string, value: Value, name: string, closingQuote = "\n"): Value {
  // What was masked as one word of a command is whole.
  if (value.text.startsWith(HIDDEN)) return value;
  const [rest = ""] = matchAt(REST_OF_LINE, text, value.end)?.[0].split(closingQuote, 1) ?? [];
  // Only a variable's value goes on past ";Timeout=5".
  const isConnectionString = /^;[\w ]+=/.test(rest) && name !== name.toUpperCase();
  if (PROGRAM.test(rest) || isConnectionString || /^&[\w-]+=|^[;,]?\s*$/.test(rest)) return value;
  const end = value.end + rest.slice(0, BEYOND_VALUE.exec(rest)?.index).trimEnd().length;
  return { ...value, end, text: text.slice(value.start, end) };
}

/** "Invalid token: expired" and "passwd: password updated successfully" are messages. */
function isProse(text: string, value: Value, name: string, ownsLine: boolean): boolean {
  if (isStatus(value.text) || CODE.test(value.text)) return true;
  if (ownsLine) return isSentence(value.text) && !/^[A-Z\d_]+$/.test(name);
  return /^[A-Za-z][a-z]*$/.test(value.text) && /^ \S/.test(text.slice(value.end, value.end + 2));
}

/** "Password reset" is a heading, and `requirepass open` a setting. */
function isDirective(name: string, { text, isQuoted }: Value): boolean {
  if (isQuoted || /^(?:requirepass|masterauth|\w+pw)$|[_-]/.test(name)) return !isStatus(text);
  return /\d/.test(text) && /[a-z]/i.test(text);
}
