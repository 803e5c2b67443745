import type { Clause, Force } from "./clauses";
import { CONDITIONS, FILLERS, has, is, JOINERS, VERBS, type Token } from "./tokens";
import { TRANSITIVE_ACTS } from "./words";

/** Verbs with the things that they act on, as in "edit or delete `a` and `b`". */
export interface Phrase {
  force: Force;
  verbs: Token[];
  targets: Target[];
  /** Whether its object is something that Belay cannot name, as in "commit secrets". */
  isVague: boolean;
  isByHand: boolean;
  /** The kind of thing that its targets name, as in "the `orders` table". */
  resource?: string;
}

export interface Target extends Token {
  /** A literal that narrows it, as in "`git push` with `--force`" or "`*.log` in `/var`". */
  partner?: Token;
  /** Whether unknown words stand before it, as in "the port in `app.yaml`". */
  isNarrowed?: boolean;
  /** Whether it follows "such as", "with" or a bracket. */
  isInstance?: boolean;
  /** The same, but for "with". */
  isExample?: boolean;
  /** Whether a word such as "files" follows, which suits a folder but narrows a command. */
  hasContents?: boolean;
}

/** A phrase keeps its force only if every word of it is understood. */
export function toPhrases({ force, body }: Clause, inherited: Token[] = []): Phrase[] {
  if (has(body, "others")) return [];
  const first = body.findIndex((it) => is(it, "literal", ...VERBS));
  const end = body.findIndex((it, at) => at > first && first !== -1 && is(it, ...CONDITIONS));
  const isConditional = has(body, ...CONDITIONS);
  return splitPhrases(body.slice(0, end === -1 ? undefined : end)).flatMap((tokens) => {
    const phrase = readPhrase(tokens, isConditional ? "confirm" : force, inherited.length > 0);
    if (!phrase) return [];
    if (phrase.verbs.length === 0) return { ...phrase, verbs: inherited };
    // Under "Never edit these:", an item that says to run something is the way to do it.
    return inherited.some((it) => !is(it, "run")) && has(phrase.verbs, "run") ? [] : phrase;
  });
}

/** A verb after a joiner starts a new phrase, once the last one has an object. */
function splitPhrases(body: Token[]): Token[][] {
  const phrases: Token[][] = [[]];
  for (const token of withoutOtherVerbs(body)) {
    const phrase = phrases.at(-1) ?? [];
    const last = phrase.findLast((it) => is(it, "contents") || !is(it, ...FILLERS));
    const verbAt = phrase.findLastIndex((it) => is(it, ...VERBS));
    const act = phrase[verbAt]?.value;
    // "Skip hooks" needs none, but "force push or commit to main" shares one.
    const isWhole = act !== undefined && !TRANSITIVE_ACTS.includes(act) && !has(body, "branch");
    const hasObject = isWhole || has(phrase.slice(verbAt + 1), "literal", "unknown", "branch");
    if (is(token, ...VERBS) && is(last, ...JOINERS) && hasObject) phrases.push([token]);
    else phrase.push(token);
  }
  return phrases;
}

/** In "read, print or edit `x`", the unknown words are verbs, and narrow nothing. */
function withoutOtherVerbs(body: Token[]): Token[] {
  const end = body.findIndex((token, at) => {
    const opensItem = at === 0 || is(body[at - 1], ...JOINERS);
    return !is(token, ...JOINERS) && !(opensItem && is(token, "unknown", ...VERBS));
  });
  const opening = body.slice(0, end === -1 ? undefined : end);
  if (!has(opening, ...VERBS)) return body;
  const kept = opening.filter((it, at) => !is(it, "unknown") && !is(opening[at - 1], "unknown"));
  const verbs = kept.slice(0, kept.findLastIndex((it) => is(it, ...VERBS)) + 1);
  return [...verbs, ...body.slice(opening.length)];
}

function readPhrase(tokens: Token[], force: Force, hasVerbs: boolean): Phrase | undefined {
  const words = meaningful(tokens);
  const start = words.findIndex(
    (it) => !is(it, "colon", "break", "cell", ...CONDITIONS) && !isAdverb(it),
  );
  // "Never forget to run `x`" is about forgetting.
  const isOpen = start === -1 || ((hasVerbs || has(tokens, "harmful")) && has(words, "example"));
  if (!isOpen && !is(words[start], "literal", "place", "with", "example", ...VERBS))
    return undefined;

  const phrase: Phrase = {
    force,
    verbs: [],
    targets: [],
    isVague: false,
    isByHand: has(tokens, "byHand"),
  };
  let isNarrowed = words.slice(0, start).some(isAdverb);
  /** The unknown words and prepositions of this item of the list, and whether it has its target. */
  let item: Token[] = [];
  let target: Target | undefined;
  const closeItem = (): void => {
    // Words after a target, or a setting such as "in production", may be meant for the whole list.
    const isShared =
      !phrase.targets[0] || has(item, "place", "with") || (target && !target.isNarrowed);
    isNarrowed ||= Boolean(isShared) && has(item, "unknown");
    [item, target] = [[], undefined];
  };

  for (const [at, token] of words.entries()) {
    const previous = words[at - 1];
    if (at < start || is(token, "colon")) continue;
    if (is(token, "example")) {
      // "Commands that lose work, such as `x`" bans `x` outright.
      if (!target && !has(item, "place")) item = [];
      phrase.isVague &&= phrase.verbs.length > 0 || item.length > 0;
      closeItem();
    } else if (is(token, ...JOINERS)) {
      if (phrase.targets.length > 0) closeItem();
      // In "secrets or `.env`", the first is a thing of its own.
      else if (is(words[at + 1], "literal") && !has(item, "place", "with")) item = [];
    } else if (is(token, ...VERBS) && isVerbHere(token, previous, phrase, target)) {
      closeItem();
      phrase.verbs.push(token);
    } else if (is(token, "resource")) {
      phrase.resource = token.value;
    } else if (is(token, "place", "with")) {
      if (isDestination(token, phrase)) break;
      item.push(token);
    } else if (!is(token, "literal", "branch")) {
      // "Amend commits" names the act and its object.
      if (is(token, "act") && is(previous, "act")) continue;
      // "`--no-verify` to skip hooks" only says what it does.
      if (is(token, "act") && /(^| )-/.test(target?.text ?? "")) continue;
      phrase.isVague ||= !phrase.targets[0] && !has(item, "place", "with") && !isAdverb(token);
      item.push({ ...token, role: "unknown" });
    } else if (target) {
      // What follows a target says where or how, and is itself no target.
      isNarrowed ||= target.partner !== undefined;
      if (has(item, "unknown")) break;
      // "`a` or `b` in `www`" may narrow both.
      for (const other of phrase.targets) other.isNarrowed ||= other !== target && !other.partner;
      target.partner = token;
    } else {
      const isInstance = is(previous, "example", "with", "colon", "run");
      const isExample = is(previous, "example");
      target = { ...token, isInstance, isExample, isNarrowed: has(item, "unknown") };
      phrase.targets.push(target);
      // "The keys in `a` or `b`" narrows both.
      isNarrowed ||= has(item, "unknown") && has(item, "place");
      item = [];
    }
  }
  closeItem();
  phrase.isVague ||= phrase.targets.length === 0 && has(tokens, "pronoun", "copies");
  return isNarrowed ? { ...phrase, force: "confirm" } : phrase;
}

/** The words that are not fillers, marked with what the fillers beside them imply. */
function meaningful(tokens: Token[]): Target[] {
  return tokens.flatMap((token, at): Target | [] => {
    if (is(token, ...FILLERS)) return [];
    const isSome =
      has(tokens.slice(Math.max(0, at - 2), at), "harmful") && !token.text.includes(" ");
    // "Destructive `git` commands" and "a database push" name no command.
    const isNoun = is(token, "act") && is(tokens[at - 1], "contents");
    if (isNoun || (isSome && is(token, "literal") && /^[a-z]+$/.test(token.text))) {
      return { ...token, role: "unknown" };
    }
    const isPush = /^git push( -f| --force)?$/.test(token.text) && is(tokens[at + 2], "branch");
    if (isPush) return { ...token, role: "act", value: token.text.replace(" -f", " --force") };
    return { ...token, hasContents: is(tokens[at + 1], "contents") };
  });
}

function isVerbHere(
  token: Token,
  previous: Token | undefined,
  { verbs, targets }: Phrase,
  target?: Target,
): boolean {
  // Chinese may put the verb after its target, but "`rm` or recursive deletes" has none.
  const isFirst = verbs.length === 0 && (targets.length === 0 || target !== undefined);
  if (isFirst || is(previous, ...JOINERS)) return true;
  return is(token, "act") && is(previous, "run", "example");
}

/** "Never move files into `/tmp`" says nothing about removing them from there. */
function isDestination({ text }: Token, { verbs }: Phrase): boolean {
  return /^(to|into|onto|到|至)$/.test(text) && is(verbs.at(-1), "delete");
}

function isAdverb({ role, text }: Token): boolean {
  return role === "unknown" && /^[a-z]{3,}ly$/i.test(text) && !/pply$/i.test(text);
}
