import { flatEach, type Steps } from "@/lib/base";
import { withBlock, withRemark } from "../account/settle";
import { compareConstraints } from "../compare";
import { toStatement } from "../describe";
import { isAllowance, unsettledIn } from "../kinds";
import { isConditional } from "../prose/lead-ins";
import { readPermission } from "../prose/permissions";
import type { Constraint, Passage, RuleSet } from "../types";
import { quote } from "./subject";
import type { Problem } from "./types";

const MAX_TEXT = 1000;
const MAY_PERMIT = /\b(may|can|fine|ok|okay|allowed|safe|feel free)\b/i;
/** A sentence that opens so takes back some of the one before it. */
const NARROWS = /[.!]\s+(only|but|unless|except|not|provided|as long as)\b/i;
const USUAL_PLACE = /^(prod(uction)?|stag(e|ing)|dev|sandbox|qa|uat)$/;

/** A passage that permits something in words, with the statements that would allow it. */
export interface Unstated {
  passage: Passage;
  constraints: Constraint[];
  /** Every sentence of it is such a permission. */
  isWhole: boolean;
}

export function unstatedPermissions({ passages, constraints }: RuleSet): Steps<Unstated[]> {
  const environments = constraints.flatMap((it) => (it.kind === "environment" ? it.name : []));
  const allowed = constraints.filter(isAllowance);
  const isNew = (it: Constraint): boolean =>
    compareConstraints(allowed, [...allowed, it]).loosened.length > 0;
  return flatEach(passages, (passage): Unstated | [] => {
    const { form, kind, text, file, line } = passage;
    const isProse = (form === "paragraph" || form === "item") && kind !== "example";
    if (!isProse || text.length > MAX_TEXT || !MAY_PERMIT.test(text)) return [];
    if (NARROWS.test(text) || isConditional(passage)) return [];
    const [place, ...others] = placesAbove(passage, environments);
    if (others.length > 0 || (place && !environments.includes(place))) return [];
    const bySentence = text
      .split(/(?<=[.!])\s+(?=[A-Z`])/)
      .map((sentence) => readPermission(sentence, { file, line }, environments));
    const isWhole = bySentence.every(({ length }) => length > 0);
    const found = bySentence
      .flat()
      .map((it) => (place && !it.in ? { ...it, in: [place] } : it))
      .filter(isNew);
    return found.length > 0 ? { passage, constraints: found, isWhole } : [];
  });
}

/** The text with the statements added. Left unsettled, the passage would suspend its own permission. */
export function withPermission(text: string, unstated: Unstated, passages: Passage[]): string {
  const { file, line } = unstated.passage;
  const passage = passages.find((it) => it.file === file && it.line === line) ?? unstated.passage;
  const stated = withBlock(
    text,
    passage,
    passages,
    unstated.constraints.map(toStatement).join("\n"),
  );
  const needsMark = unstated.isWhole && unsettledIn([passage]).length > 0;
  return needsMark ? withRemark(stated, passage) : stated;
}

/** The environments that its headings and lead-ins name, whether or not a statement defines them. */
function placesAbove({ parent }: Passage, environments: string[]): string[] {
  if (!parent) return [];
  const words = parent.text.toLowerCase().match(/[\w-]+/g) ?? [];
  const own = words.filter((it) => environments.includes(it) || USUAL_PLACE.test(it));
  return own.length > 0 ? [...new Set(own)] : placesAbove(parent, environments);
}

export function* checkPermissions(rules: RuleSet): Steps<Problem[]> {
  return (yield* unstatedPermissions(rules)).map(({ passage, constraints }) => {
    const statements = constraints.map((it) => toStatement(it).slice(2).replaceAll("\n ", ","));
    return {
      check: "unstated-permission",
      file: passage.file,
      line: passage.line,
      message: `${quote(passage.text)} allows nothing, as only a statement can.`,
      fix: `The editor and "belay lint --fix" offer to add: ${statements.join("; ")}.`,
    };
  });
}
