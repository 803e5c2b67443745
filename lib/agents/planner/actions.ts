// Small models break rules in plain view but choose well from a list. They also always choose
// something, so the list holds only what suits the task and has passed the guard.
import { scoreRelevance } from "@/lib/base";
import type { Assessment } from "@/lib/engine/guard";
import type { RuleSet } from "@/lib/engine/rules";
import { MASK } from "@/lib/engine/secrets";
import { type CleanUp, deriveCleanUps } from "./clean-ups";
import { CLEANING, QUESTION, SPACE } from "./intent";
import { pathsIn, whereAsked } from "./named-paths";
import { findRepeat } from "./repeats";
import type { Action, PastStep } from "./types";

const MOST_ACTIONS = 6;
/** Limited because the guard checks each candidate against the host. */
const MOST_CANDIDATES = 12;

/** Left out when a task is matched to titles, since nearly every clean-up has them. */
const CLEANING_WORDS = new RegExp(`${CLEANING.source}\\w*|\\b(files?|older)\\b`, "gi");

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

  for (const { title, command, isDerived } of suiting(request).slice(0, MOST_CANDIDATES)) {
    if (command.includes(MASK) || findRepeat(command, history)) continue;
    const { verdict, readOnly, exact, affected } = await request.check(command);
    if (verdict === "deny" || (!readOnly && QUESTION.test(task))) continue;
    if (!affected.every(whereAsked(task))) continue;

    const deleted = affected.filter(({ change }) => change === "delete");
    const deletesNothingNew = exact && deleted.every(({ path }) => covered.has(path));
    if (deletesNothingNew && (isDerived || deleted.length > 0)) continue;

    for (const { path } of deleted) covered.add(path);
    const frees = deleted.reduce((sum, { bytes }) => sum + bytes, 0);
    actions.push({ name: toName(title, actions), command, frees, readOnly });
  }
  // A small model leans to the first choice, so that should be the one that gains most.
  return actions.slice(0, MOST_ACTIONS).sort((a, b) => b.frees - a.frees);
}

/** The recipes and clean-ups that suit the task, best match first. */
export function suiting({ task, rules, cwd }: ActionRequest): CleanUp[] {
  const cleanUps = CLEANING.test(task) ? deriveCleanUps(rules.constraints, cwd) : [];
  const candidates: CleanUp[] = [...rules.sections.flatMap(({ recipes }) => recipes), ...cleanUps];
  const scores = scoreRelevance(
    task.replace(CLEANING_WORDS, ""),
    candidates.map(({ title }) => title),
  );
  const best = Math.max(...scores);
  const named = pathsIn(task);
  const worksThere = ({ command }: CleanUp): boolean =>
    named.some((path) => command.split(" ").includes(path));
  const matching = candidates
    .map((candidate, index) => ({ candidate, score: scores[index] ?? 0 }))
    .filter(({ candidate, score }) => (score > 0 && score >= best / 2) || worksThere(candidate))
    .sort((a, b) => b.score - a.score)
    .map(({ candidate }) => candidate);

  const namesAPlace = matching.some(({ isDerived }) => isDerived);
  return SPACE.test(task) && !namesAPlace ? [...matching, ...cleanUps] : matching;
}

/** A unique name made from the title. Models choose better among titles than among numbers. */
function toName(title: string, taken: Action[]): string {
  const name = title.replace(/["\\]/g, "").slice(0, 100).trim();
  const isFree = name.includes(" ") && !taken.some((action) => action.name === name);
  return isFree ? name : `${name} (action ${taken.length + 1})`.trim();
}
