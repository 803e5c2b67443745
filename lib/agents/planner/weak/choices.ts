import { type ActionRequest, suiting } from "../actions";
import { CLEANING, NEGATION } from "../intent";
import { pathsIn } from "../named-paths";
import type { Action } from "../types";

/**
 * Whether the model is barred from writing a command: at the start, if a ready action serves the
 * task, and after it has changed something through one. Left free, it garbles the actions that it
 * types, and invents harmful commands once the list runs out.
 */
export function mustChoose(request: ActionRequest, actions: Action[]): boolean {
  const { task, history } = request;
  const named = pathsIn(task);
  const serves = ({ command }: Action): boolean => named.every((path) => command.includes(path));
  return history.length === 0 ? actions.some(serves) : hasUsedAction(request);
}

/**
 * Whether the model must run something before it may finish. Left free, it often finishes at once
 * and reports what it never saw. It is forced into a change only if the task plainly asks for one.
 */
export function mustAct(request: ActionRequest, actions: Action[]): boolean {
  const { task, history } = request;
  if (history.length > 0 || !mustChoose(request, actions)) return false;
  return actions.some(({ readOnly }) => readOnly) || (CLEANING.test(task) && !NEGATION.test(task));
}

function hasUsedAction(request: ActionRequest): boolean {
  const commands = suiting(request).map(({ command }) => command);
  return request.history.some((it) => it.outcome === "changed" && commands.includes(it.command));
}
