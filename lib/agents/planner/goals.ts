// What a typed task holds: one goal or several, and perhaps pasted text.
import { termsOf } from "@/lib/base";

const FENCE = /^\s*(?:```[^`]*|~~~[^~]*)$/;
const PASTED_LINES = [
  /^[>$] /,
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} +\d+ |[IWEF]\d{4} )?\d\d:\d\d:\d\d/,
  /^\[(?:debug|info|warn(?:ing)?|error|fatal)\]/i,
  // An access log, JSON, logfmt, and the start of a stack trace.
  /^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}:/,
  /^\{".*\},?$/,
  /^[\w.]+=(?:"[^"]*"|[^\s"]+) [\w.]+=/,
  /^Traceback |^at \S+ ?\(.*:\d+/,
];
/** Counts as pasted only after a pasted line. Alone, it may be the author's own warning. */
const CONTINUES_PASTE = /^(?:\s+\S|(?:DEBUG|INFO|WARN|ERROR|FATAL) |\w+(?:Error|Exception)\b)/;

const MOST_GOALS = 5;
const NEXT_GOAL = /\n *[-*•] +|(?<=[.;!?\n]) *(?:also|separately|unrelated|by the way)\b[,:]? +/i;
const LOOK = /^(?:please )?(?:check|count|find|how|list|print|show|tell|what|which)\b/i;
const CHANGE = /^(?:please )?(?:clean|clear|delete|flush|free|prune|purge|remove|renew|rotate)\b/i;
/** Words that order, limit or point back at another part. */
const DEPENDENT =
  /\b(?:it|its|them|they|that|those|these|this|there|then|first|after\w*|before|once|when|if|unless|not|never|no|only|except|same|again|result|files?|originals?|rest|ones|everything)\b|n['’]t\b/i;

/** What is fenced, quoted or looks like a log is data. The rest is the goal. */
export function separatePaste(typed: string): { goal: string; paste: string } {
  const parts = { goal: [] as string[], paste: [] as string[] };
  const lines = typed.split("\n");
  let [isFenced, isPasted] = [false, false];
  for (const line of lines) {
    if (FENCE.test(line)) {
      [isFenced, isPasted] = [!isFenced, false];
      continue;
    }
    const looksPasted = lines.length > 1 && PASTED_LINES.some((shape) => shape.test(line.trim()));
    isPasted = isFenced || looksPasted || (isPasted && CONTINUES_PASTE.test(line));
    parts[isPasted ? "paste" : "goal"].push(line);
  }
  return { goal: parts.goal.join("\n").trim(), paste: parts.paste.join("\n").trim() };
}

/** Splits plainly unrelated goals. In doubt it keeps one, as separate runs have no order. */
export function separateGoals(goal: string): string[] {
  const parts = `\n${goal}`.split(NEXT_GOAL).map((part) => part.trim());
  const goals = parts.filter(Boolean);
  // A look beside a change is likely meant to come before it.
  const verbs = [LOOK, CHANGE].find((kind) => goals.every((part) => kind.test(part)));
  if (!verbs || goals.length < 2 || goals.length > MOST_GOALS) return [goal];

  const standsAlone = (part: string): boolean =>
    !DEPENDENT.test(part) && !/\n|[.;!?] +\S/.test(part);
  const subjects = goals.flatMap((part) => [...new Set(termsOf(part.replace(verbs, "")))]);
  return goals.every(standsAlone) && new Set(subjects).size === subjects.length ? goals : [goal];
}
