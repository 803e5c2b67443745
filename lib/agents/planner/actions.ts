// Small models break rules in plain view but choose well from a list. They also always choose
// something, so the list holds only what suits the task and has passed the guard.
import type { Assessment } from "@/lib/guard/types";
import type { RuleSet } from "@/lib/rules/types";
import { MASK } from "@/lib/secrets/mask";
import { scoreRelevance } from "@/lib/text/relevance";
import { type CleanUp, deriveCleanUps } from "./clean-ups";
import { isRepeat } from "./repeats";
import type { Action, PastStep } from "./types";

const MOST_ACTIONS = 6;
/** Each candidate costs a check against the host. */
const MOST_CANDIDATES = 12;

const QUESTION = /^(how|what|which|why|where|when|who|is|are|show|list|check|find out|tell)\b/i;
const CLEANING = /\b(free|clean|clear|delet|remov|prun|purg|reclaim|tid[yi]|wip|full|room)/i;
const SPACE = /\b(disk|space|storage|full|room)\b/i;

export interface ActionRequest {
  task: string;
  rules: RuleSet;
  cwd: string;
  history: PastStep[];
  check(command: string): Promise<Assessment>;
}

export async function offerActions(request: ActionRequest): Promise<Action[]> {
  const { task, history } = request;
  const actions: Action[] = [];
  const covered = new Set<string>();

  for (const { title, command } of suiting(request).slice(0, MOST_CANDIDATES)) {
    if (command.includes(MASK) || isRepeat(command, history)) continue;
    const { verdict, readOnly, exact, affected, summary } = await request.check(command);
    if (verdict === "deny" || (!readOnly && QUESTION.test(task))) continue;
    const addsNothing = exact && affected.every(({ path }) => covered.has(path));
    if (addsNothing && summary.startsWith("Delete")) continue;

    for (const { path } of affected) covered.add(path);
    const name = toName(title, actions);
    actions.push({ name, title, command, effect: readOnly ? null : summary });
    if (actions.length === MOST_ACTIONS) break;
  }
  return actions;
}

function suiting({ task, rules, cwd }: ActionRequest): CleanUp[] {
  const recipes = rules.sections.flatMap((section) => section.recipes);
  const cleanUps = CLEANING.test(task) ? deriveCleanUps(rules.constraints, cwd) : [];
  const candidates = [...recipes, ...cleanUps];
  const scores = scoreRelevance(
    task,
    candidates.map(({ title }) => title),
  );
  const best = Math.max(...scores);
  const matching = candidates
    .map((candidate, index) => ({ candidate, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0 && score >= best / 2)
    .sort((a, b) => b.score - a.score)
    .map(({ candidate }) => candidate);

  const wantsSpace = SPACE.test(task) && CLEANING.test(task);
  return [...new Set([...matching, ...(wantsSpace ? cleanUps : [])])];
}

/** A model chooses better among names that say what they do than among numbers. */
function toName(title: string, taken: Action[]): string {
  const words =
    title
      .split(",")[0]
      ?.toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const name = words.slice(0, 8).join("_");
  const isFree = name.includes("_") && !taken.some((action) => action.name === name);
  return isFree ? name : `${name || "action"}_${taken.length + 1}`;
}
