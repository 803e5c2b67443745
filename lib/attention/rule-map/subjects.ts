// The rules of a file, one by one, as a map measures them.
import { isRestriction } from "@/lib/rules/kinds";
import { standingsOf } from "@/lib/rules/standing";
import type { Constraint, Passage, RuleSet, Source } from "@/lib/rules/types";

export interface Subject extends Source {
  /** Its section and its place there, so that it outlasts a move or a rewording. */
  key: string;
  section: string;
  /** With any `belay` block that states it. */
  endLine: number;
  passage: Passage;
  restrictions: Constraint[];
}

export function subjectsOf({ passages, sections }: RuleSet): Subject[] {
  const worded = new Map(standingsOf(passages).map((it) => [it.passage, it.constraints]));
  const spokenFor = new Set([...worded.values()].flat());
  return sections.flatMap((section) =>
    section.passages
      .flatMap((passage, at) => {
        const own = worded.get(passage) ?? passage.constraints.filter((it) => !spokenFor.has(it));
        const restrictions = own.filter(isRestriction);
        if (!worded.has(passage) && restrictions.length === 0) return [];
        const next = section.passages[at + 1];
        const isStatedNext = next?.constraints.some((it) => restrictions.includes(it));
        return { passage, restrictions, endLine: (isStatedNext && next ? next : passage).endLine };
      })
      .map((found, at) => {
        const { file, line } = found.passage;
        return { ...found, file, line, key: `${section.id}#${at + 1}`, section: section.title };
      }),
  );
}
