// The rules and the guard of the machine on which another agent works.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkCommand } from "@/lib/guard/check";
import type { Assessment } from "@/lib/guard/types";
import { inheritedVariables } from "@/lib/hosts/environment";
import { localFacts } from "@/lib/hosts/local-facts";
import { loadRules } from "@/lib/hosts/rule-file";
import { MAIN_FILES, pathsOf } from "@/lib/rules/sources";
import type { RuleSet } from "@/lib/rules/types";
import { findDataDir } from "./data-dir";

/** The named file, or else the nearest main one in `folder` or above it. */
export async function findRules(
  file: string | undefined,
  folder: string,
): Promise<RuleSet | undefined> {
  const path = file ?? MAIN_FILES.map((name) => join(folder, name)).find(existsSync);
  if (path !== undefined) return loadRules(path);
  return dirname(folder) === folder ? undefined : findRules(undefined, dirname(folder));
}

export function checkHere(
  command: string,
  cwd: string,
  rules: RuleSet | undefined,
  alsoProtected: string[] = [],
): Promise<Assessment> {
  const policy = {
    constraints: rules?.constraints ?? [],
    ruleFiles: [...(rules ? pathsOf(rules) : []), ...alsoProtected],
    dataDir: findDataDir(),
  };
  // The agent's shell may have loaded a profile, and this process may hold credentials.
  const facts = { ...localFacts(inheritedVariables(process.env)), isEnvPartial: true };
  return checkCommand({ command, cwd, policy, facts });
}
