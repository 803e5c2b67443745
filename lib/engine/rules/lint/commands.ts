// The commands that a passage shows, and whether it shows them as a warning.
import { SHELL_LANGUAGES } from "../recipes";
import type { Passage } from "../types";
import {
  ASKING,
  BAN,
  codeIn,
  isUnreserved,
  leadInsOf,
  linesOf,
  once,
  sentencesOf,
  wordsOf,
} from "./wording";

export interface Shown {
  command: string;
  line: number;
  /** Presented as what not to do. */
  isBad: boolean;
  /** The comments that stand with it, or its sentence. */
  remark: string;
}

const BAD =
  /\b(?:bad|wrong|incorrect|avoid|anti-?patterns?|mistakes?|blocked|denied|rejected|refused|unsafe|banned|don'ts|not (?:this|like|ok|okay))\b|错误(?!日志|信息)|反例|反面|避免|[❌✗✘🚫⛔]/iu;
const GOOD = /\b(?:good|right|correct|instead|better|prefer\w*|do this)\b|正确|推荐|改用|[✅✓✔]/iu;
const PROMPT = /^\s*\$\s+/;
const GOES_ON = /(?:\\|\||&&)$/;
const HERE_DOCUMENT = /(?<!<)<<-? ?['"]?(\w+)/;
const MAX_COMMAND_LENGTH = 4000;

/** `next` is the passage after it, which may be what says "never do this". */
export function commandsIn(passage: Passage, next?: Passage): Shown[] {
  const shown = passage.form === "code" ? inBlock(passage, next) : inSentences(passage);
  return shown.filter(({ command }) => command.length <= MAX_COMMAND_LENGTH);
}

function inSentences(passage: Passage): Shown[] {
  const isBad = isIntroducedAsBad(passage);
  const lines = linesOf(passage);
  return sentencesOf(passage).flatMap((sentence, index) => {
    const shown = {
      line: lines[index] ?? passage.line,
      isBad: isBad || !isUnreserved(sentence) || BAD.test(sentence.words),
      remark: sentence.words,
    };
    const commands = codeIn(sentence.text).filter((code) => code.includes(" "));
    return commands.map((command) => ({ command, ...shown }));
  });
}

function inBlock(passage: Passage, next?: Passage): Shown[] {
  const { language, text, line, endLine } = passage;
  if (language && !SHELL_LANGUAGES.has(language) && language !== "zsh") return [];
  const lines = text.trimEnd().split("\n");
  const first = endLine - line + 1 > lines.length ? line + 1 : line;
  const isTranscript = lines.some((it) => PROMPT.test(it));
  const after = (next && sentencesOf(next)[0]?.words) ?? "";
  const isDisowned = /\b(?:this|that|above)\b|以上|上面|这样/i.test(after) && isWarning(after);

  const shown: Shown[] = [];
  let isBad = isIntroducedAsBad(passage) || isDisowned;
  let comment = "";
  let folder = "";
  for (let at = 0; at < lines.length; at += 1) {
    const start = at;
    const written = (lines[at] ?? "").trim();
    if (written.startsWith("#")) {
      comment = written;
      if (isWarning(comment) || GOOD.test(comment)) isBad = isWarning(comment);
    }
    if (/^(#|$)/.test(written) || (isTranscript && !PROMPT.test(written))) continue;

    while (GOES_ON.test((lines[at] ?? "").trimEnd()) && at + 1 < lines.length) at += 1;
    const command = lines
      .slice(start, at + 1)
      .join("\n")
      .replace(PROMPT, "")
      .trim();
    const end = HERE_DOCUMENT.exec(command)?.[1];
    while (end && at < lines.length && lines[at]?.trim() !== end) at += 1;
    const aside = /\s#\s.*/.exec(command)?.[0] ?? "";
    const remark = comment + aside;
    shown.push({
      command: folder + command,
      line: first + start,
      isBad: isBad || isWarning(aside),
      remark,
    });
    if (/^cd [^\s;&|]+$/.test(command)) folder = `${command} && `;
  }
  return shown;
}

function isIntroducedAsBad(passage: Passage): boolean {
  const { parent, form } = passage;
  const leads = form === "code" && parent ? [parent, ...leadInsOf(parent)] : leadInsOf(passage);
  // The nearest word decides: "Instead, run:" may stand under "Never force-push".
  const stances = leads.map(stanceOf);
  return (
    (stances.find((it) => it === "bad" || it === "good") ?? stances.find(Boolean) ?? "good") !==
    "good"
  );
}

/** What a lead-in says of the things below it. `wary` leaves them to a person. */
const stanceOf = once((lead): "bad" | "good" | "wary" | undefined => {
  const last = sentencesOf(lead).at(-1)?.words ?? "";
  if (lead.marker === "forbidden" || isWarning(last)) return "bad";
  if (GOOD.test(last)) return "good";
  return ASKING.test(wordsOf(lead)) ? "wary" : undefined;
});

function isWarning(text: string): boolean {
  return BAD.test(text) || BAN.test(text);
}
