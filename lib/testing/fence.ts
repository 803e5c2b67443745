import { join } from "node:path";
import { planWalls } from "@/lib/engine/guard";
import { fenceSupportHere, localFacts } from "@/lib/platform/machines";

/** The walls of a host whose rule file states nothing. Null where there can be no fence. */
export async function wallsOf({ host: { kind, cwd }, dataDir }) {
  if ((await fenceSupportHere()).obstacle) return null;
  const fence = kind === "practice" ? cwd : undefined;
  const policy = { constraints: [], ruleFiles: [join(cwd, "AGENTS.md")], dataDir, fence };
  return planWalls({ cwd, policy, facts: localFacts({}) }, { isBlind: false });
}
