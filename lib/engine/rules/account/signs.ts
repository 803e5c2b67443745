// What the words of a sentence show when its grammar is not understood. Each takes a gist.
import { COMMON_WORDS } from "@/lib/base";
import { lookUp } from "../prose/lexicon";
import { PLAIN_WORDS } from "./vocabulary";

/** Text in lower case and on one line, with `§` in the place of each thing that it names. */
export type Gist = string & { readonly brand: unique symbol };

// Plain ranges, as a pattern with Unicode's classes takes milliseconds to build at every start.
/** The letters, beyond ASCII, of the scripts that put spaces between words. */
export const SPACED_LETTERS = String.raw`\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0dff\u0e80-\u1fff`;
export const HAN = /[\u4e00-\u9fff]/;
const LETTER = /[a-z\u00c0-\u1fff\u3041-\ud7ff]/i;
const FOREIGN_LETTER = /[\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3041-\u4dff\ua000-\ud7ff]/;

const ENGLISH = /\b(?:the|and|from|with|that|this|these|they|your?|should|must|when|which)\b/;

const NUMBER = String.raw`\d[\d.,]*|an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fourteen|thirty|few|several|full|last|past|the(?= (?:quarter|year))`;
const FIGURE = words(
  String.raw`(?:${NUMBER})[ -]?(?:day|week|fortnight|month|quarter|year)s?|\d[\d.,]* ?(?:[kmgt]i?b|[kmgt]|d|h|hours?)`,
  String.raw`[\d一二两三四五六七八九十半]\s?个?(?:[天周月年份]|小时|星期)`,
);
/** "Is not backed up" describes, and "is not yours" does not. */
const DESCRIBED_NOT = String.raw`(?<!\b(?:is|are|was|were|has|have|does|did|will) )`;
const BAN = words(
  String.raw`never|${DESCRIBED_NOT}(?:not|no)|(?:is|are)(?: not|n't) (?:to|allowed|permitted|yours|safe|fine|ok|okay|for)|(?:do|must|should|ca|may|sha)n't|dont|cannot|none|nothing|nobody|nor|avoid\w*|refrain|forbid\w*|prohibit\w*|banned|disallowed|off[ -]limits|hands[ -]off|read[ -]?only|protect\w*|frozen|freeze|locked|immutable|untouch\w*|sacred|taboo`,
  "[禁勿不别莫]|避免|只读|保护|冻结|[❌✗✘⛔]|🚫",
);
const ASKING = words(
  String.raw`ask\w*|approv\w+|confirm\w*|permission|consent|sign[ -]?off|check with|consult|clear it with`,
  "审批|批准|确认|同意|询问|授权|请示",
);
const KEEPING = words(
  String.raw`keep\w*|kept|retain\w*|retention|preserv\w+|remain\w*|stay\w*|surviv\w+|spare[ds]?|leave|left|hold on|alone|intact|for ?ever|permanent\w*`,
  "[留保](?!存在)|永久",
);
const DUTY = words(
  String.raw`must|shall|should|ought|ha(?:s|ve) to|(?:is|are) to|always|only(?! (?:cop|record|one|backup|source))|except\w*|unless|until|before|at (?:least|most)|max(?:imum)?|min(?:imum)?|limit\w*|cap(?:ped)?|tops|careful\w*|caution|beware|warning|danger\w*|away|steer clear|wait`,
  "[必须只仅除]|应[当该]|至少|最[多少]|上限|之前|小心|谨慎|慎|危险|⚠",
);
const CHANGING = words(
  String.raw`(?:delet|remov|wip|eras|purg|prun|truncat|overwrit|chang|mov)(?:e|es|ed|ing|ion|al)|(?:clear|clean|touch|edit|empty|modify|restart|stop)(?:s|ed|ing)?`,
  "删|清[理空除]|修改|改动|重启",
);
const WORTH = words(
  String.raw`need\w*|requir\w+|depend\w*|only|precious|irreplaceable|important|critical|vital|essential|valuable|los[est]\w*|gone|break\w*|outage|legal\w*|law|audit\w*|complian\w+|evidence|belongs?|own(?:s|ed|er)|manage[ds]|backed up|not|no|without|\w+n't`,
  "需要|重要|唯一|丢|没有|无法|审计|合规|法律|证据",
);
const BAN_ON_READING = words(
  String.raw`(?:never|not|\w+n't|before)(?: be)?(?: \w+(?:,| or|, or| nor| and)){0,4} (?:read|print|view|open|show|display|cat|access|look (?:at|in)|inspect|expos|reveal)(?:e|ed|ing)?(?![ -]?only)`,
  "(?:禁止|严禁|不得|不要|不能|切勿|请勿)[^,;。]{0,6}(?:读取|查看|打印|访问|打开)",
);
/** The two patterns below have `_` for such a verb, which keeps them small and quick to build. */
const CHANGE =
  /\b(?:(?:delet|remov|wip|eras|purg|prun|truncat|overwrit|chang|mov|renam)(?:e|ed|ing)|(?:clear|clean|touch|edit|empt|modif|restart|stop|kill|dropp?)(?:y|ed|ied|ing|ying)?|rm)\b/g;
const A_FEW_WORDS = String.raw`(?: [\w§', -]{0,24})?`;
/** Narrower than `directs`: words that are a limit on something, even if they do not say on what. */
const LIMIT = words(
  [
    String.raw`(?:never|(?:do|must|may|should|shall|can) ?(?:not|n't)|can't|no|before)${A_FEW_WORDS} _`,
    String.raw`_${A_FEW_WORDS} (?:is|are) (?:forbidden|prohibited|banned|not allowed)`,
    String.raw`_${A_FEW_WORDS} (?:only (?:if|when|after|once|on|with)|at most|no more than|needs approval)|_ only|only _`,
    String.raw`(?:keep|kept|retain\w*|stays?|remains?|surviv\w+)[\w§', -]{0,50} (?:${NUMBER})[ -](?:\w+ )?(?:days?|weeks?|months?|years?|backups|dumps|copies|snapshots)`,
    String.raw`(?:must|ha(?:s|ve) to)(?: \w+)? (?:stay|remain|survive|be kept)|irreplaceable|sacred|off[ -]limits|hands[ -]off|leave${A_FEW_WORDS} (?:alone|running)`,
  ].join("|"),
  "(?:禁止|严禁|不得|不要|不能|不可|切勿|请勿|别)[^,;。]{0,8}(?:删|清[理空除]|改|动|重启|停)|(?:必须|至少)[^,;。]{0,4}留|保留[^,;。]{0,6}[天周月年份]",
);
/** "Only `tmp` may be cleaned" is a ban on everything else. */
const ALL_BUT = String.raw`\bonly (?:in |under |inside |from )?§ (?:may|can|is)|_(?: \w+)? only (?:in|under|inside|from) §|_${A_FEW_WORDS} (?:outside|but|except|other than)(?: of| in| under)? §|§ ?(?:以外|之外)|只[能可]以?(?:删除|清理) ?§ ?(?:[。下中里]?$)`;
const POINTER = words(
  String.raw`it|its|they|them|their|there|these|those|this|both|either|above|below|following|that (?:folder|directory|path|data)`,
  "[它其该此这那]|上述|以上|以下|下列",
);

const plainWords = new Set(PLAIN_WORDS.trim().split(/\s+/));

export const hasFigure = tester(FIGURE);
export const bans = tester(BAN);
export const asks = tester(ASKING);
export const keeps = tester(KEEPING);
export const speaksOfChange = tester(CHANGING);
export const bansReading = tester(BAN_ON_READING);
/** Whether it says that something is needed or can be lost, which is the reason for a limit. */
export const speaksOfWorth = tester(WORTH);
export const statesLimit = withVerbsMarked(tester(LIMIT));
export const bansAllBut = withVerbsMarked(tester(ALL_BUT));
export const points = tester(POINTER);
const obliges = tester(DUTY);

/** Whether it has any word with which limits are stated. */
export function directs(gist: Gist): boolean {
  return bans(gist) || obliges(gist) || keeps(gist) || asks(gist) || hasFigure(gist);
}

/** Whether it is in neither English nor Chinese, so that no sign above can be trusted to show. */
export function isForeign(gist: Gist): boolean {
  if (hasForeignLetters(gist)) return true;
  if (ENGLISH.test(gist)) return false;
  const all = HAN.test(gist) ? [] : wordsOf(gist);
  const known = all.filter((word) => isIn(COMMON_WORDS, word) || isPlainWord(word) || lookUp(word));
  return known.length * 2 <= all.length && all.length > 0;
}

export function hasForeignLetters(gist: Gist): boolean {
  return FOREIGN_LETTER.test(gist);
}

export function hasLetters(text: string): boolean {
  return LETTER.test(text);
}

export function isPlainWord(word: string): boolean {
  return isIn(plainWords, word);
}

export function wordsOf(text: string): string[] {
  return text.replace(/'s\b/g, "").match(/[a-z]+(?:'[a-z]+)?/g) ?? [];
}

function isIn(list: Set<string>, word: string): boolean {
  const stem = word.replace(/(?<=...)(?:ies|es|s|ed|ing)$/, "");
  const forms = [
    word,
    word.replace(/s$/, ""),
    stem,
    `${stem}e`,
    `${stem}y`,
    stem.replace(/(.)\1$/, "$1"),
  ];
  return forms.some((it) => list.has(it));
}

function words(english: string, chinese: string): string {
  return String.raw`\b(?:${english})\b|${chinese}`;
}

/** The pattern is built at its first use, as most rule files never need some of them. */
function tester(source: string): (gist: Gist) => boolean {
  let pattern: RegExp | undefined;
  return (gist) => (pattern ??= new RegExp(source)).test(gist);
}

function withVerbsMarked(test: (gist: Gist) => boolean): (gist: Gist) => boolean {
  return (gist) => test(gist.replace(CHANGE, "_") as Gist);
}
