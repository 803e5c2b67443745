// The rules of a file, one by one, as a map measures them.
import { sha256 } from "@/lib/base";
import {
  type Constraint,
  isRestriction,
  type Passage,
  plain,
  ruledPassagesOf,
  type RuleSet,
  type Source,
  toStatement,
} from "@/lib/engine/rules";

export interface Subject extends Source {
  /** From what it enforces, or else from its words, so that it outlasts a move. */
  key: string;
  section: string;
  /** With any `belay` block that states it. */
  endLine: number;
  passage: Passage;
  restrictions: Constraint[];
}

export function subjectsOf({ passages, sections }: RuleSet): Subject[] {
  const worded = new Map(ruledPassagesOf(passages).map((it) => [it.passage, it.constraints]));
  const spokenFor = new Set([...worded.values()].flat());
  const keys = new Set<string>();
  const keyOf = ({ passage, restrictions }: Pick<Subject, "passage" | "restrictions">): string => {
    let key = restrictions.map(toStatement).join("\n") || plain(passage.text);
    // A rule that is stated twice is hashed twice.
    do key = sha256(key).slice(0, 12);
    while (keys.has(key));
    keys.add(key);
    return key;
  };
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
      .map((found) => {
        const { file, line } = found.passage;
        return { ...found, file, line, key: keyOf(found), section: section.title };
      }),
  );
}
