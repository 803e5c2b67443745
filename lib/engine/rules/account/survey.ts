// Goes through a chapter's sentences, and finds what each one leaves in doubt.
import { isLeadIn } from "../passages";
import type { Constraint, Passage } from "../types";
import { doubtedInCode } from "./code";
import { doubtedIn, mayReferAround, mayReferBack, mayReferOn, type PartsOf } from "./doubts";
import { omissionOf } from "./left-out";
import { isTooLong, type Part } from "./parts";
import { bansAllBut, points } from "./signs";

export interface Doubt {
  part: Part;
  /** The things that it may limit in a way that was not compiled. */
  names: string[];
  /** Of a sentence that was compiled in part. */
  leftOut: string[];
}

export interface Chapter {
  /** All but the `belay` blocks. */
  prose: Passage[];
  partsOf: PartsOf;
  /** The restrictions that are stated below a passage, nearest first. */
  statedBelow(passage: Passage): Constraint[];
  /** A part's constraints, with a statement in the place of each that it repeats. */
  inForce(part: Part): Constraint[];
}

/** Each of these holds every name around it. Further ones show as these are settled. */
const MAX_FAR_POINTERS = 5;

/** One for each sentence, in order. */
export function survey(chapter: Chapter): Doubt[] {
  const { prose, partsOf } = chapter;
  const byPassage = prose.map((passage) => partsOf(passage).map((it) => ownDoubt(it, chapter)));
  const spared = [...new Set(byPassage.flat().flatMap(sparedIn))];
  const introducers = new Set(prose.map(({ parent }) => parent));
  let farPointers = 0;

  for (const [index, doubts] of byPassage.entries()) {
    for (const [at, doubt] of doubts.entries()) {
      const { passage, constraints, mentions } = doubt.part;
      const isWhole = constraints.length > 0 && doubt.leftOut.length === 0;
      if (passage.form === "code" || isWhole || introduces(doubt.part, introducers)) continue;
      const near = namesNear(doubt, at, partsOf, prose[index - 1]);
      const mayPoint = mentions.length + constraints.length === 0 && spared.length > 0;
      const pointsFar =
        mayPoint &&
        farPointers < MAX_FAR_POINTERS &&
        !isRemark(doubt.part) &&
        mayReferAround(doubt.part);
      if (pointsFar) farPointers += 1;
      const elsewhere = mentions.length > 0 && bansAllBut(doubt.part.gist) ? ["/"] : [];
      doubt.names = [
        ...new Set([...doubt.names, ...near, ...(pointsFar ? spared : []), ...elsewhere]),
      ];
    }
  }
  return byPassage.flat();
}

/** What "Never touch these:" is about is judged in the list below it. */
export function introduces({ passage, end }: Part, introducers: Set<Passage | undefined>): boolean {
  return end === passage.text.length && introducers.has(passage) && isLeadIn(passage);
}

/** A mark on a heading, lead-in or table header also covers the list, rows or code below it. */
export function isRemark({ passage, start }: Pick<Part, "passage" | "start">): boolean {
  if (start < (passage.remarkEnd ?? 0)) return true;
  const { parent, form } = passage;
  if (!parent || form === "paragraph" || form === "heading") return false;
  return isLeadIn(parent) && isRemark({ passage: parent, start: parent.text.trimEnd().length - 1 });
}

function ownDoubt(part: Part, { partsOf, statedBelow, inForce }: Chapter): Doubt {
  const { mentions, constraints, passage } = part;
  const doubt = (names: string[], leftOut: string[] = []): Doubt => {
    return { part, names: [...new Set(names)], leftOut };
  };
  if (passage.form === "code") return doubt(doubtedInCode(part, partsOf));
  if (isTooLong(passage)) return doubt(namesOf([part]), ["whatever else this long passage says"]);
  const onDisk = [...new Set(constraints.flatMap(meantOnDisk))];
  if (part.compiled.length > 0 && part.compiled.every(({ isWhole }) => isWhole))
    return doubt([], onDisk);
  if (constraints.length > 0) {
    const { words, offered } = omissionOf(part, inForce(part));
    const named = words.length > 0 ? mentions.filter((it) => !offered.includes(it)) : [];
    return doubt(
      named.map(({ name }) => name),
      [...words, ...onDisk],
    );
  }
  if (mentions.length === 0) return doubt([]);
  const rules = [...passage.constraints, ...statedBelow(passage)];
  const hasLimit = rules.some(({ kind }) => /^keep|^limit/.test(kind));
  return doubt(doubtedIn(part, hasLimit, partsOf).map(({ name }) => name));
}

/** "Never delete backups" is about files too, which a rule on that kind of thing does not reach. */
function meantOnDisk(rule: Constraint): string[] {
  const isChange = "thing" in rule && rule.action !== "read";
  return isChange && /^(backup|secret)$/.test(rule.thing) ? [`${rule.thing}s`] : [];
}

/** The names that a sentence was read as only describing or permitting. */
export function sparedIn({ part, names }: Doubt): string[] {
  if (part.constraints.length > 0 || part.passage.form === "code") return [];
  const doubted = new Set(names);
  return namesOf([part]).filter((it) => !doubted.has(it));
}

/** The names in its own passage, in what introduces it or in the passage before, that it may be about. */
function namesNear(doubt: Doubt, at: number, partsOf: PartsOf, previous?: Passage): string[] {
  const { part, names, leftOut } = doubt;
  const siblings = partsOf(part.passage);
  const earlier = naming(siblings.slice(0, at)).slice(-2);
  if (part.mentions.length > 0) {
    // A limit that was understood is not in doubt because of one on something else.
    const isOpen = (it: Part): boolean => it.constraints.length === 0 || points(part.gist);
    return names.length > 0 ? namesOf(earlier.filter(isOpen)) : [];
  }

  const about =
    earlier.length > 0 ? earlier : partsAbove(part, partsOf, at === 0 ? previous : undefined);
  const isRuled = [...about, ...siblings].some(({ constraints }) => constraints.length > 0);
  const isJustBefore = at === 0 || about.at(-1) === siblings[at - 1];
  const refersBack =
    about.length > 0 && (leftOut.length > 0 || mayReferBack(part, { isRuled, isJustBefore }));
  const next = earlier.length === 0 && naming(siblings).find((it) => it.constraints.length === 0);
  const near = namesOf([...(refersBack ? about : []), ...(next && mayReferOn(part) ? [next] : [])]);
  // After a rule about `/data/*.bak`, "everything else there" is the folder.
  const isRest = near.length > 0 && /\b(?:else|others?|rest)\b|其[他余]/.test(part.gist);
  return isRest ? near.map((it) => it.replace(/(?<=.)\/[^/]*\*[^/]*$/, "")) : near;
}

function partsAbove(part: Part, partsOf: PartsOf, previous?: Passage): Part[] {
  const introducing = naming(leadInsOf(part.passage).flatMap(partsOf));
  if (introducing.length > 0 || !previous || previous.form === "code") return introducing;
  const before = naming(partsOf(previous));
  return before.length > 0 && points(part.gist) ? before : [];
}

/** Its lead-ins and headings, outermost first. */
export function leadInsOf({ parent }: Passage): Passage[] {
  if (!parent) return [];
  // A finished rule is not what the list after it is about.
  const isFinished =
    parent.form === "paragraph" && !isLeadIn(parent) && parent.constraints.length > 0;
  const own = parent.remarkEnd !== undefined || isFinished || isTooLong(parent) ? [] : [parent];
  // The title of a file is about all of it, and so about nothing in particular.
  const isBelowTitle = parent.form === "heading" && !parent.parent?.parent;
  return isBelowTitle ? own : [...leadInsOf(parent), ...own];
}

function naming(parts: Part[]): Part[] {
  return parts.filter(({ mentions }) => mentions.length > 0);
}

function namesOf(parts: Part[]): string[] {
  return parts.flatMap(({ mentions }) => mentions.map(({ name }) => name));
}
