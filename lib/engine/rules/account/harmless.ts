// Reads words as describing or permitting. That takes knowing every one of them.
import { directs, HAN, isPlainWord, speaksOfChange, wordsOf, type Gist } from "./signs";
import { PERMISSIONS, PLAIN_CHINESE } from "./vocabulary";

const PERMITS = new RegExp(PERMISSIONS.join("|"), "g");
/** "Anything in `tmp` may go" is about all of it, where "the logs in `tmp` may go" is not. */
const EVERYTHING =
  /^(and|so|then|the|all|any|of|in|under|inside|from|it|its|they|them|there|is|are|anything|everything|files?|contents?|folder|directory)$/;
/** These pick out what a stated limit leaves free. */
const BEYOND_LIMIT = /\b(?:old(?:er|est)?(?: first)?|the rest|ones)\b|较?旧的?|更早的?|其余/g;
/** Plain words that together are a warning, a question, an amount or a box left empty. */
const NOT_PLAIN =
  /\bin use\b|\bone copy|\bis live$|\bcheck with\b|\b(?:for|to) (?:read|view|look)|\bread by\b|\b(?:day|night|hour)s? of\b|\?|\[ \]/;
/** "Postfix writes its logs to `/var/log`", where the first word is a program's name. */
const PROGRAM = /^[a-z]+(?= (?:logs|writes|stores|checks out|puts|caches|spools|reads) )/;
const GLUE =
  /^(an?|the|this|that|these|those|all|any|it|they|them|and|or|of|in|under|at|on|to|from|for|with|by|as|so|is|are|be|anything|everything)$/;
const CLAUSE_END = /[,;:()|—–。、]| - |\.(?: |$)| and (?=may |can )/;
/** "It wipes the disk" and "support needs them" say why a rule is there. */
const EXPLANATION =
  /^(?:it|they|this|that|these|those|there|we) (?:is|are|was|were|has|have|had|will|would|cannot|can't|\w+s)\b|^(?:it's|they're|that's)\b|\b(?:needs?|needed|uses?|rel(?:y|ies) on|depends? on) (?:it|them|these|for|by)\b|\b(?:is|are) (?:not )?backed up$|^(?:它们?|这是|用于|以便|供)/;
/** The occasion for a clean-up, and a word of care before its limit. */
const PREAMBLE = /^(?:if|when) the disk\b|^(?:go easy|take care)$|^(?:如果|当)?磁盘/;

let plainChinese: RegExp | undefined;

/** `hasLimit` says that its passage states a limit, beyond which "older logs may go" adds nothing. */
export function isHarmless(gist: Gist, hasLimit = false): boolean {
  return clausesOf(gist).every((clause) => isHarmlessClause(clause, hasLimit));
}

/** The clauses of a sentence that are not read as describing or permitting. */
export function doubtfulClauses(gist: Gist, hasLimit: boolean): Gist[] {
  return clausesOf(gist).filter((clause) => !isHarmlessClause(clause, hasLimit));
}

/** Whether words beside a rule, which have no sign of another, only say why or when it holds. */
export function explains(gist: Gist): boolean {
  return EXPLANATION.test(gist) || PREAMBLE.test(gist);
}

/** Whether it has a word that says something by itself, as "these" and "under" do not. */
export function hasContent(gist: Gist): boolean {
  return HAN.test(gist) || wordsOf(gist).some((it) => !GLUE.test(it));
}

export function permits(gist: Gist): boolean {
  return clausesOf(gist).some((clause) => clause.search(PERMITS) !== -1);
}

export function clausesOf(gist: Gist): Gist[] {
  return gist.split(CLAUSE_END).map((it) => it.trim()) as Gist[];
}

function isHarmlessClause(clause: Gist, hasLimit: boolean): boolean {
  const rest = clause.replace(PERMITS, " ");
  const isPermission = rest !== clause;
  const words = isPermission && hasLimit ? rest.replace(BEYOND_LIMIT, " ") : rest;
  if (NOT_PLAIN.test(words)) return false;
  if (!isPlain(words.replace(PROGRAM, (it) => (directs(it as Gist) ? it : "")))) return false;
  const freesFiles = isPermission && (speaksOfChange(clause) || / go\b/.test(clause));
  return !freesFiles || hasLimit || isEverything(words);
}

function isEverything(text: string): boolean {
  const others = text.replace(/所有|全部|文件|内容|目录|[的中下里内都]/g, "");
  return wordsOf(others).every((it) => EVERYTHING.test(it)) && !HAN.test(others);
}

function isPlain(text: string): boolean {
  const chinese = (): RegExp =>
    (plainChinese ??= new RegExp(PLAIN_CHINESE.trim().split(/\s+/).join("|"), "g"));
  // Anything else is a figure, a word of another language, or a picture such as a stop sign.
  if (/[^a-z\s§'"“”‘’「」[\]/\\&+→#.-]/.test(HAN.test(text) ? text.replace(chinese(), "") : text))
    return false;
  return wordsOf(text).every(isPlainWord);
}
