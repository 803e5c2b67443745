// The passages that someone has to settle, those that cost the most first.
import { atOnce, flatEach, groupBy, oneLine, type Steps } from "@/lib/base";
import { isAllowance, type Unsettled, unsettledIn } from "../kinds";
import type { Constraint, Passage, RuleSet, Source } from "../types";
import { maySuspend } from "./suspends";

export interface OpenPassage extends Source {
  passage: Passage;
  /** Its unsettled sentences. Not masked. */
  text: string;
  /** Empty where any of its words may be what a wildcard in a permission stands for. */
  names: string[];
  unsettled: Unsettled[];
  /** The permissions that it plainly takes something from. */
  suspended: Constraint[];
  /** Whether it makes a command wait that would otherwise run. */
  isPressing: boolean;
}

export function openPassagesOf({ passages }: Pick<RuleSet, "passages">): OpenPassage[] {
  return atOnce(openPassageSteps(passages));
}

export function* openPassageSteps(passages: Passage[]): Steps<OpenPassage[]> {
  const permissions = passages.flatMap(({ constraints }) => constraints.filter(isAllowance));
  const known = new Map<string, Constraint[]>();
  const suspendedBy = ({ name, file }: Unsettled): Constraint[] => {
    const key = `${file}\n${name}`;
    if (name && !known.has(key))
      known.set(
        key,
        permissions.filter((it) => maySuspend(name, file, it)),
      );
    return known.get(key) ?? [];
  };
  const open = yield* flatEach(passages, (passage): OpenPassage | [] => {
    const unsettled = unsettledIn([passage]);
    const [first] = unsettled;
    if (!first) return [];
    const suspended = [...new Set(unsettled.flatMap(suspendedBy))];
    return {
      ...{ file: first.file, line: first.line, passage, unsettled, suspended },
      text: oneLine([...groupBy(unsettled, ({ quote }) => quote).keys()].join(" ")),
      names: [...new Set(unsettled.flatMap(({ name }) => name ?? []))],
      isPressing: suspended.length > 0 || unsettled.some(({ evenReads }) => evenReads),
    };
  });
  return open.sort((a, b) => Number(b.isPressing) - Number(a.isPressing));
}
