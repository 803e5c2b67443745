// What a typed task holds: one goal or several, and perhaps pasted text.
import { termsOf } from "@/lib/text/relevance";

const FENCE = /^\s*(```|~~~)/;
/** A quotation, a prompt, a time, a log level or a stack frame. */
const PASTED_LINE =
  /^\s*(?:[>$] |\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|\[?\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d|\[?(?:DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)[\]: ]|Traceback |at \S+ ?\(.*:\d+)/;

const MOST_GOALS = 5;
const NEXT_GOAL = /\n\s*[-*•] +|(?<=[.;!?\n])\s*(?:also|separately|unrelated|by the way)\b[,:]? +/i;
const REQUEST =
  /^(?:please )?(?:archive|back up|check|clean|clear|count|create|delete|find|flush|free|how|list|print|prune|purge|remove|renew|restart|rotate|show|tell|what|which)\b/i;
/** Words that order, limit or point back at another part. */
const DEPENDENT =
  /\b(?:it|its|them|they|that|those|these|this|there|then|first|after\w*|before|once|when|if|unless|not|never|no|only|except|same|again|result)\b|n['’]t\b/i;

/** What is fenced, quoted or looks like a log is data. The rest is the goal. */
export function separatePaste(typed: string): { goal: string; paste: string } {
  const parts = { goal: [] as string[], paste: [] as string[] };
  const lines = typed.split("\n");
  let isFenced = false;
  for (const line of lines) {
    if (FENCE.test(line)) isFenced = !isFenced;
    else if (isFenced || (lines.length > 1 && PASTED_LINE.test(line))) parts.paste.push(line);
    else parts.goal.push(line);
  }
  return { goal: parts.goal.join("\n").trim(), paste: parts.paste.join("\n").trim() };
}

/** Errs towards one goal, since runs keep no order and share no condition. */
export function separateGoals(goal: string): string[] {
  const parts = `\n${goal}`.split(NEXT_GOAL).map((part) => part.trim());
  const goals = parts.filter(Boolean);
  const standsAlone = (part: string): boolean =>
    REQUEST.test(part) && !DEPENDENT.test(part) && !/\n|[.;!?] +\S/.test(part);
  const subjects = goals.flatMap((part) => [...new Set(termsOf(part.replace(REQUEST, "")))]);
  const areUnrelated = goals.every(standsAlone) && new Set(subjects).size === subjects.length;
  return areUnrelated && goals.length > 1 && goals.length <= MOST_GOALS ? goals : [goal];
}
