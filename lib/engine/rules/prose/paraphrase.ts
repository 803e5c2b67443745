// Other ways to say a rule, put into the words that the grammar reads.
import { isWithin } from "@/lib/engine/shell";
import { isProgram, isService, isSubcommand } from "./lexicon";
import { pathsOf } from "./literals";
import { FILLERS, has, is, JOINERS, splitAt, type Token } from "./tokens";

/** What a sentence is read against. */
export interface Setting {
  file: string;
  /** The paths in which a block allows deleting. */
  permitted: string[];
  /** The program that its section is about. */
  tool?: string;
}

/** Many programs share these, so "the keys in `/etc`" is never all that is there. */
const SHARED_FOLDER = /^\/(etc|tmp|run|opt|srv|usr|home|root|var(\/(log|lib|tmp|run))?)?$/;
const SETTINGS_FOLDER = /(^|\/)(etc|conf|config)(\/|$)/;
const MAX_MODIFIERS = 2;

export function paraphrase(sentence: Token[], setting: Setting): Token[] {
  return keptWhole(withServices(withRecords(withTool(sentence, setting), setting)));
}

/** Under "Using kubectl", `scale` is `kubectl scale`, unless the sentence names a command of its own. */
function withTool(sentence: Token[], { tool }: Setting): Token[] {
  const isBare = ({ text }: Token): boolean => isSubcommand(text) && !isProgram(text);
  const literals = sentence.filter((it) => is(it, "literal"));
  if (!tool || !literals.every(isBare)) return sentence;
  return sentence.map((it) => (is(it, "literal") ? { ...it, text: `${tool} ${it.text}` } : it));
}

/**
 * "The signed contracts in `/srv/contracts`" means that folder. Other words there may mean only
 * some of it, and with those a ban only asks.
 */
function withRecords(sentence: Token[], setting: Setting): Token[] {
  const words = [...sentence];
  for (const [at, noun] of sentence.entries()) {
    if (noun.value !== "records" && noun.value !== "settings") continue;
    const start = sentence.findLastIndex((it, index) => index < at && !is(it, "unknown")) + 1;
    const before = sentence[start - 1];
    const isChinese = /^\p{sc=Han}/u.test(noun.text);
    const folder = isChinese
      ? sentence.slice(0, start).findLast((it) => !is(it, ...FILLERS))
      : is(sentence[at + 1], "place") && sentence[at + 2];
    const isWhole =
      (at === start || (at - start <= MAX_MODIFIERS && is(before, "filler"))) &&
      !sentence
        .slice(Math.max(0, start - 2), at)
        .some((it) => it.value === "some" || is(it, "recent"));
    if (!isWhole || !folder || !isOwnFolder(folder, setting)) continue;
    if (noun.value === "settings" && !SETTINGS_FOLDER.test(folder.text)) continue;
    for (let index = start; index <= at; index += 1)
      words[index] = { ...(sentence[index] as Token), role: "contents" };
  }
  return words;
}

/** A ban on all of it would leave nothing of a permission inside it, which is not what was meant. */
function isOwnFolder(token: Token, { file, permitted }: Setting): boolean {
  const [path] = is(token, "literal") ? pathsOf(token.text, file) : [];
  if (path === undefined || SHARED_FOLDER.test(path) || /\.\w+$/.test(path)) return false;
  return !permitted.some((it) => isWithin(it, path));
}

/** "Never restart postgresql" and "the jenkins service", where the name has no backticks. */
function withServices(sentence: Token[]): Token[] {
  if (!has(sentence, "restart", "stop")) return sentence;
  return sentence.map((it, at) => {
    const text = it.text.toLowerCase().replace(/^postgres$/, "postgresql");
    const isCalledOne =
      is(sentence[at + 1], "resource") &&
      /^[a-z][\w-]+$/.test(it.text) &&
      !is(sentence[at - 1], "unknown") &&
      !it.value;
    const isName = is(it, "unknown", "literal") && (isService(text) || isCalledOne);
    return isName && !it.isQuoted ? { ...it, role: "literal", text, isQuoted: true } : it;
  });
}

/** "Keep everything in `/data`" and "it must be kept for ever" are "never delete". */
function keptWhole(sentence: Token[]): Token[] {
  const [clause = []] = splitAt(sentence, "break");
  const at = clause.findIndex((it) => is(it, "keep") && !/^(stay|le|must|there)/.test(it.text));
  const verb = clause[at];
  if (!verb || verb.isThirdPerson) return sentence;
  const isOrder = (it: Token): boolean => is(it, "need") || it.text === "always";
  const rest = clause.filter((it) => it !== verb && !isOrder(it));
  const isPlain = rest.every((it) => is(it, "literal", "place", "cell", ...JOINERS, ...FILLERS));
  // "Keep backups in `/b`" says where they go, and "logs must be kept in `/l`" does too.
  const isTotal =
    has(rest, "forever") ||
    rest.some(({ text }) => /^(everything|所 有|全 部)$/.test(text)) ||
    (/^must( be)?$|^必 须$/.test(clause[at - 1]?.text ?? "") && at === clause.length - 1);
  if (!isPlain || !isTotal) return sentence;
  const never: Token[] = [
    { ...verb, role: "ban", text: "never" },
    { ...verb, role: "delete", text: "delete" },
  ];
  const words = clause.flatMap((it) => (it === verb ? never : isOrder(it) ? [] : it));
  return [...words, ...sentence.slice(clause.length)];
}
