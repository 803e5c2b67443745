// Which things a sentence that was not compiled may be limiting.
import { isLeadIn } from "../passages";
import { sparesNewer } from "../prose/amounts";
import { pathsOf } from "../prose/literals";
import type { Passage } from "../types";
import { clausesOf, doubtfulClauses, explains, hasContent, isHarmless, permits } from "./harmless";
import type { Mention } from "./names";
import type { Part } from "./parts";
import {
  asks,
  bans,
  directs,
  hasLetters,
  isForeign,
  points,
  speaksOfChange,
  speaksOfWorth,
  statesLimit,
  type Gist,
} from "./signs";

/** The sentences of any passage of the file. */
export type PartsOf = (passage: Passage) => Part[];

/** `plain` is read as describing or permitting, and `silent` only shows no sign of a rule. */
type Lead = "plain" | "silent" | "binding";

const leads = new WeakMap<Passage, Lead>();

/** "When the disk fills:" and "To run the tests:" say what the steps below are for. */
const OCCASION = /^(?:when|whenever|if|to|for)\b|^(?:当|如果|若)/;
const OWN_SUBJECT = /^(?:an?|the|each|every|some|most|many|our|[a-z]+s)\b|^[\u4e00-\u9fff]/;
const POINTS_DOWN = /\b(?:below|following|these)\b|以下|下列/;
const INVITED = /^(?:always |please )?run § (?:before|after)\b/;

/** The names in a sentence with no constraint, unless it is read as describing or permitting. */
export function doubtedIn(part: Part, hasLimit: boolean, partsOf: PartsOf): Mention[] {
  const { gist, mentions, passage } = part;
  if (!isCalmAbove(part, partsOf)) return mentions;
  // "These `/var/db`" says nothing, and a name alone only if something above it does.
  const saysSomething = hasLetters(gist)
    ? hasContent(gist)
    : !!passage.parent || passage.form === "heading";
  if (saysSomething && isHarmless(withoutNumbering(part), hasLimit)) return [];
  // "Logs go to `/var/log`" only brings in the path that the next sentence sets a limit on.
  const isTakenUp = (it: Mention): boolean =>
    passage.constraints.some(
      (rule) => "path" in rule && pathsOf(it.name, passage.file).includes(rule.path),
    );
  if (!directs(gist) && !speaksOfChange(gist)) return mentions.filter((it) => !isTakenUp(it));
  return INVITED.test(gist) && !bans(gist) && !asks(gist) ? mentions.slice(1) : mentions;
}

/**
 * Whether a sentence that names nothing may be about what was named before it. `isRuled` says that
 * a limit on that thing was understood, for which "support needs them" is only the reason.
 */
export function mayReferBack(
  part: Part,
  about: { isRuled: boolean; isJustBefore: boolean },
): boolean {
  const { gist, passage, compiled } = part;
  const hasAge = passage.constraints.some(({ kind }) => kind === "keep_newer");
  if (hasAge && compiled.some(({ words }) => sparesNewer(words))) return false;
  const doubtful = doubtfulClauses(gist, about.isRuled);
  if (doubtful.length === 0) return false;
  if (isForeign(gist) || doubtful.some((it) => directs(it) || speaksOfChange(it))) return true;
  // A list item is about one thing from start to end.
  if (passage.form !== "paragraph") return !about.isRuled || !doubtful.every(explains);
  if (about.isRuled) return false;
  if (doubtful.some(speaksOfWorth)) return true;
  // The very next sentence is about the same thing, unless it brings a subject of its own.
  const [opening] = clausesOf(gist);
  const goesOn =
    !!opening && doubtful.includes(opening) && (points(opening) || !OWN_SUBJECT.test(opening));
  return about.isJustBefore && goesOn;
}

/** Whether it may be about things that are named further off, as "none of these may go" is. */
export function mayReferAround({ gist }: Part): boolean {
  if (isForeign(gist) || statesLimit(gist)) return !isHarmless(gist);
  return points(gist) && doubtfulClauses(gist, false).some(directs);
}

/** Whether "Hands off." may be about what is named after it. */
export function mayReferOn(part: Part): boolean {
  return (
    mayReferAround(part) ||
    doubtfulClauses(part.gist, false).some((it) => bans(it) || asks(it) || speaksOfChange(it))
  );
}

/** Whether nothing that introduces a sentence turns it into a rule, as "Keep these:" would. */
export function isCalmAbove({ passage, gist }: Part, partsOf: PartsOf): boolean {
  const { parent, form } = passage;
  if (!parent) return true;
  // A lead-in is completed by what follows it, and a bare name takes all its meaning from above.
  const completes =
    (isLeadIn(parent) && parent.form !== "heading") || (form !== "code" && !hasLetters(gist));
  const lead = readLead(parent, partsOf);
  if (completes ? lead !== "plain" : lead === "binding") return false;
  for (let above = parent.parent; above; above = above.parent) {
    const isTitle = above.form === "heading" && !above.parent;
    if (
      readLead(above, partsOf) === "binding" &&
      (!isTitle || partsOf(above).some((it) => bans(it.gist)))
    )
      return false;
  }
  return true;
}

/** What its last sentence does to those below it. One lead-in may introduce thousands. */
function readLead(above: Passage, partsOf: PartsOf): Lead {
  const last = partsOf(above).at(-1);
  const lead = leads.get(above) ?? (last ? leadOf(above, withoutNumbering(last)) : "silent");
  leads.set(above, lead);
  return lead;
}

function leadOf(above: Passage, gist: Gist): Lead {
  // Under "Safe to delete", a row may say that it is not.
  if (isHarmless(gist) && (hasContent(gist) || !hasLetters(gist)))
    return above.form === "header" && permits(gist) ? "silent" : "plain";
  if (isForeign(gist)) return "binding";
  if (!directs(gist)) return OCCASION.test(gist) ? "plain" : "silent";
  // A finished sentence is about what follows it only if it says so.
  return isLeadIn(above) || POINTS_DOWN.test(gist) ? "binding" : "silent";
}

function withoutNumbering({ passage, gist }: Part): Gist {
  return passage.form === "heading" ? (gist.replace(/^[\d.、]+/, "") as Gist) : gist;
}
