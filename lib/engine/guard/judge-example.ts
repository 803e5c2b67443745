import { flatEach, inSlices } from "@/lib/base";
import {
  type Constraint,
  coverOf,
  folderOf,
  isScoped,
  type Judge,
  type RuleSet,
  type Ruling,
} from "@/lib/engine/rules";
import { escapeGlob, LOSSES, ofKind } from "@/lib/engine/shell";
import { callsMeeting, permitsCall } from "./command-rules";
import { engulfs, imagine, type Touch } from "./imagine";
import { actsOn } from "./named-rules";
import { REMOVALS, WRITES } from "./path-rules";

type Imagined = Awaited<ReturnType<typeof imagine>>;

/**
 * Says which rules a command meets whatever a machine holds, starting from the rule file's folder.
 * What depends on the time, or on the ages and sizes of files, is left out. It runs nothing.
 */
export function exampleJudge(rules: RuleSet): Judge {
  // An example does not say where it runs.
  const constraints = rules.constraints.filter((it) => !isScoped(it));
  const cwd = folderOf(rules);
  const covers = new Map<string, (inner: string) => boolean>();
  const cover = (pattern: string): ((inner: string) => boolean) => {
    const found = covers.get(pattern) ?? coverOf(pattern);
    covers.set(pattern, found);
    return found;
  };
  const hits = (touch: Touch, pattern: string): boolean =>
    cover(pattern)(escapeGlob(touch.path)) || engulfs(touch, pattern);

  return async (command) => {
    if (constraints.length === 0) return [];
    const imagined = await imagine(command, cwd, constraints);
    return inSlices(
      flatEach(constraints, (rule) => {
        const verdict = verdictOf(rule, imagined, hits);
        return verdict ? { file: rule.file, line: rule.line, verdict } : [];
      }),
    );
  };
}

function verdictOf(
  rule: Constraint,
  { effects, invocations, touches }: Imagined,
  hits: (touch: Touch, pattern: string) => boolean,
): Ruling["verdict"] | false {
  const verdict = rule.kind.startsWith("confirm") ? "ask" : "deny";
  switch (rule.kind) {
    case "forbid":
    case "confirm":
      return callsMeeting(rule, invocations).certain && verdict;
    case "protect":
    case "confirm_change":
      return touches.some((it) => hits(it, rule.path)) && verdict;
    case "forbid_delete":
    case "confirm_delete":
      return touches.some((it) => REMOVALS.includes(it.change) && hits(it, rule.path)) && verdict;
    case "forbid_write":
      return touches.some((it) => WRITES.includes(it.change) && hits(it, rule.path)) && verdict;
    case "keep_newer":
    case "keep_count":
      return touches.some((it) => LOSSES.has(it.change) && engulfs(it, rule.path)) && verdict;
    case "protect_named":
      return ofKind(effects, "act").some((it) => actsOn(it, rule) === "yes") && verdict;
    case "allow_run":
      return invocations.some((call) => permitsCall(rule, call)) && "allow";
    default:
      return false;
  }
}
