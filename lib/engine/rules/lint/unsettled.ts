import { each, formatList, type Steps } from "@/lib/base";
import { type OpenPassage, openPassageSteps } from "../account/open-passages";
import { REMARK_MARK } from "../remarks";
import type { RuleSet } from "../types";
import { quote } from "./subject";
import type { Problem } from "./types";

const NAMES_SHOWN = 4;

export function* checkUnsettled({ passages }: RuleSet): Steps<Problem[]> {
  return yield* each(yield* openPassageSteps(passages), (open): Problem => ({
    check: "unsettled",
    file: open.file,
    line: open.line,
    severity: open.isPressing ? "warning" : "note",
    message: `${quote(open.text)} is not fully understood. ${consequenceOf(open)}`,
    fix: `Say it in a belay block below, or end it with ${REMARK_MARK}. "belay settle" does either.`,
  }));
}

/** What waits for a person because of the passage. Not masked. */
export function consequenceOf({ names, unsettled }: OpenPassage): string {
  if (names.length === 0)
    return "A permitted command needs approval if it touches a folder or service that the passage mentions.";
  const others = names.length - NAMES_SHOWN;
  const shown = formatList([
    ...names.slice(0, NAMES_SHOWN),
    ...(others > 0 ? [`${others} more`] : []),
  ]);
  const reads = unsettled.some(({ evenReads }) => evenReads) ? ", and reading waits too" : "";
  return `No permission applies to ${shown}${reads}.`;
}
