import { type CountTokens, isBelayError, type Steps } from "@/lib/base";
import { describeConstraint } from "../describe";
import { unstatedPermissions, withPermission } from "../lint/permissions";
import { compareSteps } from "../compare";
import { isUnsettled } from "../kinds";
import { revealHidden } from "../lint/hidden";
import { buriedRules } from "../lint/layout";
import { toSubject } from "../lint/subject";
import { DEFAULT_THRESHOLDS, readThresholds } from "../lint/thresholds";
import type { Check, LintOptions, Subject } from "../lint/types";
import { parseSteps } from "../parse";
import type { RuleSet } from "../types";
import { applyEdits } from "./edits";
import { lostInRewrite } from "./lost";
import { draftReorder } from "./reorder";
import { draftLeads, draftMarkers, draftUnhiding } from "./reword";
import { draftRuleSplits, draftSectionSplits } from "./split";
import type { Draft, Proposal } from "./types";

interface Drafter {
  draft(subject: Subject, lines: string[]): Draft[];
  /** Turning this check off turns its proposals off too. */
  check?: Check;
}

const DRAFTERS: Drafter[] = [
  { draft: draftUnhiding, check: "hidden-character" },
  { draft: draftReorder, check: "buried-critical" },
  { draft: draftMarkers, check: "unmarked-danger" },
  { draft: draftRuleSplits },
  { draft: draftSectionSplits },
  { draft: draftLeads, check: "late-keyword" },
];
/** Each draft is compiled to check it. Accepting a proposal makes room for the next. */
const MOST = { offered: 3, tried: 6 };

/**
 * Edits to one file's text, each to be accepted by itself. None loses a rule. None changes what the
 * guard enforces, unless it states a permission, or hidden characters kept a rule from being read. A
 * text that does not compile gets none.
 */
export function* proposeEdits(
  text: string,
  file: string,
  { countTokens, thresholds }: Pick<LintOptions, "countTokens" | "thresholds">,
): Steps<Proposal[]> {
  const before = yield* read(text, file, countTokens, thresholds);
  if (!before) return [];
  const lines = before.subject.text.split("\n");

  const isSound = function* ({ id, kind }: Draft, edited: string): Steps<boolean> {
    const after = yield* read(edited, file, countTokens, thresholds);
    if (!after || (yield* lostInRewrite(before.rules, after.rules)).length > 0) return false;
    const changes = yield* compareSteps(before.rules.constraints, after.rules.constraints);
    // A marker such as !DANGER rightly takes a passage for more than a remark.
    const enforcesMore = changes.tightened.some((it) => !isUnsettled(it.constraint));
    if (changes.loosened.length > 0 || (enforcesMore && id !== "unhide")) return false;
    return (
      kind !== "reorder" || buriedRules(after.subject).length < buriedRules(before.subject).length
    );
  };

  const offered = yield* proposePermissions(text, before.rules);
  for (const { draft, check } of DRAFTERS) {
    if (check && before.subject.thresholds.off.includes(check)) continue;
    const proposals: Proposal[] = [];
    for (const it of draft(before.subject, lines).slice(0, MOST.tried)) {
      if (proposals.length === MOST.offered) break;
      const { edits, ...proposal } = it;
      const edited = applyEdits(text, edits);
      if (yield* isSound(it, edited))
        proposals.push({ ...proposal, title: revealHidden(it.title), text: edited });
    }
    offered.push(...proposals);
    yield;
  }
  return offered;
}

function* proposePermissions(text: string, rules: RuleSet): Steps<Proposal[]> {
  const unstated = (yield* unstatedPermissions(rules)).slice(0, MOST.offered);
  return unstated.map((it) => ({
    id: `state-${it.passage.line}`,
    kind: "state",
    title: `State the permission on line ${it.passage.line}`,
    why: revealHidden(it.constraints.map(describeConstraint).join(" ")),
    text: withPermission(text, it, rules.passages),
  }));
}

function* read(
  text: string,
  file: string,
  countTokens: CountTokens,
  overrides: LintOptions["thresholds"],
): Steps<{ rules: RuleSet; subject: Subject } | undefined> {
  try {
    const rules = yield* parseSteps(text, file);
    const [document = { file, text }] = rules.documents;
    const thresholds = {
      ...DEFAULT_THRESHOLDS,
      ...readThresholds(document),
      ...overrides,
    };
    return { rules, subject: yield* toSubject(document, rules, thresholds, countTokens) };
  } catch (error) {
    if (isBelayError(error, "invalid")) return undefined;
    throw error;
  }
}
