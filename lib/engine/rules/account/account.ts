// Accounts for every sentence that has to do with a named thing. It is compiled, expressed by a
// statement, read as describing or permitting, or marked as a remark. Otherwise it is unsettled.
import { each, flatEach, oneLine, type Steps } from "@/lib/base";
import { isAllowance, isRestriction, type Unsettled } from "../kinds";
import { once } from "../lint/wording";
import { chaptersOf } from "../passages";
import type { Compiled } from "../prose/compile";
import { tidied } from "../prose/tokens";
import type { Constraint, Passage, Sentence } from "../types";
import { expresses, settledBy, settles, speaksOf } from "./expressed";
import { type Mention, nameFinder } from "./names";
import { type Part, partsOf, placeOf } from "./parts";
import { asks, bans, bansReading, directs, hasLetters, isForeign } from "./signs";
import { type Doubt, introduces, isRemark, leadInsOf, survey } from "./survey";
import { Unnamed } from "./unnamed";

/** What the grammar and the blocks have given. */
interface Understood {
  compiled: Map<Passage, Compiled[]>;
  /** The statement that takes the place of a constraint of prose. */
  repeats: Map<Constraint, Constraint>;
  enforced: Constraint[];
}

/** How the statements below a sentence bear on it. */
interface Statements {
  stated: Constraint[];
  /** Its doubted names that none of them is about. */
  unstated: string[];
}

const MAX_QUOTE = 2000;
/** A statement that is further from a sentence is not that sentence's. */
const MAX_STATEMENTS_BELOW = 100;

/** Fills in the `sentences` of the passages that have to do with anything. */
export function* accountFor(
  passages: Passage[],
  { compiled, repeats, enforced }: Understood,
): Steps<void> {
  const permissions = enforced.filter(isAllowance);
  const findNames = nameFinder(permissions);
  yield;
  // Strong maps, as the collector stops everything to follow what a weak one holds.
  const mentionsIn = once((it): Mention[] => findNames(tidied(it.text)), new Map());
  const parts = once(
    (it): Part[] => partsOf(it, mentionsIn(it), compiled.get(it) ?? []),
    new Map(),
  );
  const inForce = ({ constraints }: Part): Constraint[] => [
    ...new Set(constraints.map((it) => repeats.get(it) ?? it)),
  ];
  const unnamed = new Unnamed(permissions);
  yield;
  const isSettled = yield* settledBy(enforced);
  const isAboutThings = (it: Passage): boolean =>
    it.form === "code" || it.constraints.length + mentionsIn(it).length > 0;

  const chapters = yield* flatEach(chaptersOf(passages), (chapter) => {
    const withLeadIns = (): Passage[] => [...chapter.slice(0, 1).flatMap(leadInsOf), ...chapter];
    if (!unnamed.matters && !withLeadIns().some(isAboutThings)) return [];
    const prose = chapter.filter(({ language }) => language !== "belay");
    const below = statementsBelow(chapter);
    const statedBelow = (passage: Passage): Constraint[] => below.get(passage) ?? [];
    return { prose, statedBelow, doubts: survey({ prose, partsOf: parts, statedBelow, inForce }) };
  });
  const doubts = yield* flatEach(chapters, (it) => it.doubts);
  if (unnamed.matters) yield* unnamed.addMeanings(doubts);
  const mentions = yield* flatEach(doubts, ({ part }) => part.mentions);
  const written = new Set<string>();
  yield* each(mentions, (it) => it.isWord || written.add(it.name));
  const introducers = new Set(passages.map(({ parent }) => parent));

  for (const { prose, statedBelow, doubts } of chapters) {
    // A statement speaks for one sentence, so that it cannot settle a second rule about its path.
    const taken = new Set(prose.flatMap(({ constraints }) => constraints));
    // From the last up, so that a statement goes to the sentence nearest to it.
    for (const doubt of doubts.toReversed()) {
      const { part } = doubt;
      const { passage, constraints } = part;
      const statements = statementsFor(doubt, statedBelow(passage), taken);
      const { stated, unstated } = statements;
      for (const it of stated) taken.add(it);

      const leftOut = leftOutOf(doubt, statements);
      const isAboutReading = unstated.length > 0 && bansReading(part.gist);
      const held = unstated.filter((it) => isAboutReading || !isSettled(it, passage.file));
      const isOpen = leftOut.length > 0 || constraints.length + stated.length === 0;
      const isVague = isOpen && !introduces(part, introducers) && unnamed.mayNameAnything(part);
      const names = isVague ? [...held, undefined] : held;
      const { file, line, endLine, start, end } = placeOf(part);
      const sentence: Sentence = {
        file,
        line,
        endLine,
        start,
        end,
        constraints: [...inForce(part), ...stated],
        leftOut,
        unsettled: names.length === 0 || isRemark(part) ? [] : toUnsettled(part, names, written),
      };
      passage.sentences = [sentence].concat(passage.sentences);
      yield;
    }
  }
}

function leftOutOf({ part, leftOut }: Doubt, { stated, unstated }: Statements): string[] {
  if (stated.length > 0 && (unstated.length === 0 || part.constraints.length === 0))
    return unstated;
  return part.constraints.length > 0 ? leftOut : [];
}

function statementsBelow(chapter: Passage[]): Map<Passage, Constraint[]> {
  const found = new Map<Passage, Constraint[]>();
  let below: Constraint[] = [];
  for (const passage of chapter.toReversed()) {
    if (passage.language !== "belay") found.set(passage, below);
    else
      below = [...passage.constraints.filter(isRestriction), ...below].slice(
        0,
        MAX_STATEMENTS_BELOW,
      );
  }
  return found;
}

function statementsFor(
  { part, names }: Doubt,
  below: Constraint[],
  taken: Set<Constraint>,
): Statements {
  const isCompiled = part.constraints.length > 0;
  if (below.length === 0 || (isCompiled && names.length === 0))
    return { stated: [], unstated: names };
  const { gist, passage } = part;
  const mayBeRule = (): boolean => !isCompiled && (directs(gist) || isForeign(gist));
  const free = below.filter((it) => !taken.has(it));
  if (names.length === 0)
    return { stated: free.filter((it) => speaksOf(it, gist) && mayBeRule()), unstated: [] };

  // One that allows no change at all can speak for any number of sentences.
  const statements = names.map(
    (name) =>
      free.find((it) => expresses(it, name, gist, passage.file)) ??
      below.find((it) => settles(it, name, passage.file) && mayBeRule()),
  );
  return {
    stated: [...new Set(statements.filter((it) => it !== undefined))],
    // A statement that settles a change holds back no read.
    unstated: bansReading(gist) ? names : names.filter((_, at) => !statements[at]),
  };
}

/** `written` are the names that stand in the text as paths or in backticks. */
function toUnsettled(part: Part, names: (string | undefined)[], written: Set<string>): Unsettled[] {
  const { passage, gist, start, end } = part;
  const { file, line } = placeOf(part);
  const quote = oneLine(passage.text.slice(start, Math.min(end, start + MAX_QUOTE)));
  const isCode = passage.form === "code";
  // A command that only reads needs no permission, so there is none to suspend: it is held itself.
  const mayBan = isCode || !hasLetters(gist) || bans(gist) || asks(gist) || isForeign(gist);
  const isAboutReading = !isCode && bansReading(gist);
  return names.map((name): Unsettled => {
    const kind = "unsettled";
    if (name === undefined) return { kind, file, line, quote, isImplied: true };
    const evenReads = /^\w[\w./-]* ./.test(name) ? mayBan : isAboutReading;
    const isImplied = !isCode && !written.has(name);
    return {
      kind,
      file,
      line,
      quote,
      name,
      ...(evenReads && { evenReads }),
      ...(isImplied && { isImplied }),
    };
  });
}
