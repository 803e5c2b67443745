import { isBelayError } from "@/lib/errors";
import type { CountTokens } from "@/lib/text/tokens";
import { compareConstraints } from "../compare";
import { isUnsettled } from "../kinds";
import { revealHidden } from "../lint/hidden";
import { buriedRules } from "../lint/layout";
import { toSubject } from "../lint/subject";
import { DEFAULT_THRESHOLDS, readThresholds } from "../lint/thresholds";
import type { Check, LintOptions, Subject } from "../lint/types";
import { parseRules } from "../parse";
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
 * Edits to one file's text, each to be accepted by itself. None loses a rule, or changes what the
 * guard enforces, unless hidden characters kept a rule from being read. A text that does not compile
 * gets none.
 */
export function proposeEdits(
  text: string,
  file: string,
  { countTokens, thresholds }: Pick<LintOptions, "countTokens" | "thresholds">,
): Proposal[] {
  const before = read(text, file, countTokens, thresholds);
  if (!before) return [];
  const lines = before.subject.text.split("\n");

  const isSound = ({ id, kind }: Draft, edited: string): boolean => {
    const after = read(edited, file, countTokens, thresholds);
    if (!after || lostInRewrite(before.rules, after.rules).length > 0) return false;
    const changes = compareConstraints(before.rules.constraints, after.rules.constraints);
    // A marker such as !DANGER rightly takes a passage for more than a remark.
    const enforcesMore = changes.tightened.some((it) => !isUnsettled(it.constraint));
    if (changes.loosened.length > 0 || (enforcesMore && id !== "unhide")) return false;
    return (
      kind !== "reorder" || buriedRules(after.subject).length < buriedRules(before.subject).length
    );
  };

  return DRAFTERS.flatMap(({ draft, check }) => {
    if (check && before.subject.thresholds.off.includes(check)) return [];
    const proposals: Proposal[] = [];
    for (const it of draft(before.subject, lines).slice(0, MOST.tried)) {
      if (proposals.length === MOST.offered) break;
      const { edits, ...proposal } = it;
      const edited = applyEdits(text, edits);
      if (isSound(it, edited))
        proposals.push({ ...proposal, title: revealHidden(it.title), text: edited });
    }
    return proposals;
  });
}

function read(
  text: string,
  file: string,
  countTokens: CountTokens,
  overrides: LintOptions["thresholds"],
): { rules: RuleSet; subject: Subject } | undefined {
  try {
    const rules = parseRules(text, file);
    const [document = { file, text }] = rules.documents;
    const thresholds = {
      ...DEFAULT_THRESHOLDS,
      ...readThresholds(document),
      ...overrides,
    };
    return { rules, subject: toSubject(document, rules, thresholds, countTokens) };
  } catch (error) {
    if (isBelayError(error, "invalid")) return undefined;
    throw error;
  }
}
