import type { RulesChosen } from "@/lib/platform/db";

/** How a prompt's sections were chosen, for the trace. */
export function describeChoice({ via, taskType, risk, embedder, wasCached }: RulesChosen): string {
  const how = {
    mapping: "By the task's type",
    lexical: "By the task's words",
    "lexical+semantic": `By the task's words, and by its meaning through ${embedder}`,
  };
  const task = `${taskType ? `${taskType}, ` : ""}${risk} risk`;
  return `${how[via]} (${task}). Cache ${wasCached ? "hit" : "miss"}.`;
}
