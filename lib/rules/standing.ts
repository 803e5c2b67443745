import { isRestriction } from "./kinds";
import { isLeadIn, plain } from "./passages";
import type { Constraint, Passage } from "./types";

/** Many rules are plain orders, with no "must" in them. */
const INSTRUCTION =
  /(?:^|[.!:] )\W{0,3}(?:ask|avoid|check|ensure|follow|keep|leave|look|make|only|prefer|report|stop|treat|use|verify)\b|\bshould\b|应该|应当|避免|确保|优先|只能/i;

/** A rule as its author wrote it, and what the guard makes of it. With no constraint it is advice. */
interface Standing {
  passage: Passage;
  constraints: Constraint[];
}

/** Every rule in words. One that a `belay` block follows at once is enforced by that block. */
export function standingsOf(passages: Passage[]): Standing[] {
  const introducers = new Set(passages.map(({ parent }) => parent));
  return passages.flatMap((passage, index) => {
    const { kind, language, form } = passage;
    const instructs =
      kind !== "example" && form !== "heading" && INSTRUCTION.test(plain(passage.text));
    if (!(kind === "constraint" || instructs) || language === "belay") return [];
    const next = passages[index + 1];
    const stated = next?.language === "belay" && form !== "heading" ? next.constraints : [];
    const restrictions = stated.filter(isRestriction);
    const constraints = passage.constraints.length > 0 ? passage.constraints : restrictions;
    // "Never run these:" is no rule of its own. What it introduces is.
    const onlyIntroduces = introducers.has(passage) && isLeadIn(passage);
    return constraints.length === 0 && onlyIntroduces ? [] : { passage, constraints };
  });
}
