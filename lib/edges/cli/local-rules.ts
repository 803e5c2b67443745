// The rules and the guard of the machine on which another agent works.
import { type Assessment, checkCommand } from "@/lib/engine/guard";
import { MAIN_FILES, type RuleSet } from "@/lib/engine/rules";
import { loadRules } from "@/lib/platform/machines";
import { agentFacts, findNearest, policyHere } from "./here";

/** The named file, or else the nearest main one in `folder` or above it. */
export async function findRules(
  file: string | undefined,
  folder: string,
): Promise<RuleSet | undefined> {
  const path = file ?? findNearest(MAIN_FILES, folder);
  return path === undefined ? undefined : loadRules(path);
}

export function checkHere(
  command: string,
  cwd: string,
  rules: RuleSet | undefined,
): Promise<Assessment> {
  return checkCommand({ command, cwd, policy: policyHere(rules), facts: agentFacts() });
}
