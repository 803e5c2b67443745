// Checks on how single rules are worded.
import { flatEach, groupBy, type Steps } from "@/lib/base";
import type { Passage } from "../types";
import { quote } from "./subject";
import type { Problem, Subject } from "./types";
import {
  ASKING,
  BAN,
  DUTY,
  isChinese,
  isRule,
  isUnderBan,
  linesOf,
  once,
  type Sentence,
  sentencesOf,
  wordsOf,
} from "./wording";

/** A subject fits before the keyword, as in "every backup of the database must". */
const MAX_LEAD = { words: 6, subject: 10, characters: 10 };
const KEYWORD = new RegExp(`${BAN.source}|${DUTY.source}`, "i");
/** What follows one of these starts afresh. */
const BREAK = /[;:|(>—–]| - /;
const PREAMBLE =
  /^(?:when(?:ever)?|if|while|before|after|during|because|since|as|for|in|to|given|although|even|once|please|note|remember|it is|it's|we|keep in mind)\b/i;
const CHINESE_PREAMBLE = /^(?:在|当|如果|若|为了|由于|因为|请注意)/;
const IMPERATIVE = String.raw`(?:^|[,;:(—–] ?|\b(?:and|then|but|please|always|must|should|only|may) )`;
const ALTERNATIVE = new RegExp(
  String.raw`\b(?:instead|rather|prefer\w*|only|except|without|until|via|through|is fine|are fine)\b|` +
    String.raw`${IMPERATIVE}(?:use|run|call|put|keep|write|add|open|create|move|edit|change|make|go|tell|report|leave|let|stop|wait|contact|escalate|follow|see|set|store|read|copy|fix|check|commit|send|update|always)\b|` +
    String.raw`改用|改为|而是|而应|应[当该使]|请(?!勿|不)|(?<!禁止|严禁|不得|不要)(?:使用|通过)|只能|仅|优先|联系|必须|可以|先`,
  "i",
);
/** After a ban's keyword: an act that a task may well call for. "Never guess" needs no other way. */
const TEMPTING =
  /^ ?(?:ever |manually |be )?(?:delet|remov|restart|reboot|drop|kill|(?:run|use|edit|modify|change|touch)(?: \w+){0,2}(?: §| \/\w|:$))|^.{0,4}(?:删除|重启|(?:执行|运行|使用|修改|编辑) ?[§/])/i;
const ACTION = new RegExp(
  String.raw`${IMPERATIVE}(?:be )?(?:never |do not |don't )?(?:delet|remov|clean|clear|purg|prun|keep|kept|retain|leav|rotat|archiv|back(?:ed)? up|restart|retr[yi]|wait|check|monitor|limit)|删除|清理|保留|备份|重启|重试|等待|检查|轮转|归档`,
  "i",
);
const VAGUE =
  /\b(?:regularly|periodically|frequently|occasionally|from time to time|as needed|(?:when|if|as) (?:necessary|appropriate)|a (?:few|while|long time)|too (?:many|much|long|old|large|big|full|often|high|low)|enough|sufficient|reasonable|(?:old|older|large|big|recent|stale|some|several) (?:\w+ )?(?:logs?|files?|backups?|dumps?|snapshots?|images?|data|copies|times))\b|定期|适当|适量|酌情|及时|尽快|足够|必要时|一段时间|一些|[过太][大多久长旧]|较[大旧早]|(?:旧|过期)的?(?:日志|文件|备份|数据)/i;
const QUANTITY =
  /\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twice|once|hourly|daily|nightly|weekly|monthly|an? (?:hour|day|week|month|year))\b|[两二三四五六七八九十半每][个天周月份次小日]|一[天周份]/i;

/** The "must" or "never" of a sentence that makes its reader wait for it. */
export function lateKeyword({ words }: Sentence): string | undefined {
  const keyword = KEYWORD.exec(words);
  if (!keyword) return undefined;
  const lead = (words.slice(0, keyword.index).split(BREAK).at(-1) ?? "").trim();
  return isLate(lead, keyword[0]) ? keyword[0] : undefined;
}

function isLate(lead: string, keyword: string): boolean {
  if (isChinese(keyword)) return lead.length > MAX_LEAD.characters && CHINESE_PREAMBLE.test(lead);
  const length = lead.split(" ").length;
  // "When you deploy, use the script, never…" has given its order by then.
  if (length <= MAX_LEAD.words || /,.*,$|\b(?:as|if|when) you$/i.test(lead)) return false;
  const hasLongSubject = length > MAX_LEAD.subject && /^(?:must|shall|should)/i.test(keyword);
  return hasLongSubject || PREAMBLE.test(lead) || /\byou(?: should)?$/i.test(lead);
}

export function checkLeads({ file, passages }: Subject): Steps<Problem[]> {
  return flatEach(passages.filter(isProse), (passage): Problem | [] => {
    const sentences = sentencesOf(passage);
    const first = sentences.findIndex(isRule);
    const keyword = sentences[first] && lateKeyword(sentences[first]);
    if (!keyword) return [];
    return {
      check: "late-keyword",
      file,
      line: linesOf(passage)[first] ?? passage.line,
      message: `${quote(sentences[first]?.text ?? "")} is slow to reach its "${keyword}".`,
      fix: `Start with the "${keyword}", and put the condition or the reason after it.`,
    };
  });
}

export function checkAlternatives({ file, passages }: Subject): Steps<Problem[]> {
  const below = groupBy(passages, ({ parent }) => parent);
  const reported = new Set<Passage | undefined>();
  return flatEach(passages, (passage, index): Problem | [] => {
    if (!isBan(passage)) return [];
    const next = passages[index + 1];
    const goesOn = next && next.form !== "heading" && !isBan(next) ? [next] : [];
    const company = [passage, ...(below.get(passage) ?? []), ...goesOn];
    if (company.some(offersAWay)) return [];

    // A list of bans is one finding.
    const list = passage.form === "item" ? passage.parent : passage;
    if (reported.has(list)) return [];
    reported.add(list);
    const ban = sentencesOf(passage).find(({ words }) => BAN.test(words));
    // An item of "Never delete:" is not the ban itself.
    const stated = !ban && passage.parent && isUnderBan(passage) ? passage.parent : passage;
    return {
      check: "no-alternative",
      file,
      line: stated.line,
      message: `${quote((ban ?? stated).text)} does not say what to do instead.`,
      fix: "Add the permitted way, or whom to ask, so that an agent does not look for a way round.",
    };
  });
}

export function checkVagueness({ file, sections }: Subject): Steps<Problem[]> {
  return flatEach(sections, ({ passages }) => {
    const hasAmounts = passages.some((it) =>
      it.constraints.some(({ kind }) => /^(keep|limit)/.test(kind)),
    );
    if (hasAmounts) return [];
    return passages.filter(isProse).flatMap((passage): Problem | [] => {
      if (QUANTITY.test(passage.text.replace(/`[^`\s]*`/g, ""))) return [];
      const sentences = sentencesOf(passage);
      const at = sentences.findIndex(({ words }) => VAGUE.test(words) && ACTION.test(words));
      const vague = VAGUE.exec(sentences[at]?.words ?? "")?.[0];
      if (!vague) return [];
      return {
        check: "vague-wording",
        file,
        line: linesOf(passage)[at] ?? passage.line,
        message: `"${vague}" leaves the amount to the agent.`,
        fix: 'Give a number, such as "older than 7 days" or "at least 2".',
      };
    });
  });
}

function isProse({ form }: Passage): boolean {
  return form === "paragraph" || form === "item" || form === "step";
}

const isBan = once((passage): boolean => {
  if (!isProse(passage)) return false;
  const deeds = sentencesOf(passage).flatMap(({ words }) => words.split(BAN, 2).slice(1));
  const isEnforced = passage.constraints.some(({ kind }) => /^(forbid|protect)/.test(kind));
  if (deeds.length === 0) return isEnforced && !(passage.parent && isBan(passage.parent));
  return isEnforced || deeds.some((it) => TEMPTING.test(it));
});

function offersAWay(passage: Passage): boolean {
  if (passage.form === "code") return passage.kind === "example";
  if (ASKING.test(wordsOf(passage))) return true;
  return sentencesOf(passage).some(({ words }) => ALTERNATIVE.test(words));
}
