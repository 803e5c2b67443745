// The rules and the guard of the machine on which another agent works.
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { type Assessment, checkCommand, type Policy } from "@/lib/engine/guard";
import { MAIN_FILES, pathsOf, type RuleSet } from "@/lib/engine/rules";
import type { HostFacts } from "@/lib/engine/shell";
import { loadRules, localFacts } from "@/lib/platform/machines";
import { findDataDir } from "./data-dir";

const DESTINATION_VARIABLES = `KUBECONFIG DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG
  AWS_PROFILE AWS_DEFAULT_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_CONFIG_FILE
  CLOUDSDK_CONFIG CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CORE_PROJECT AZURE_CONFIG_DIR
  TF_WORKSPACE TF_DATA_DIR AWS_ACCESS_KEY_ID PGHOST PGHOSTADDR PGPORT PGSERVICE MYSQL_HOST
  MYSQL_TCP_PORT`.split(/\s+/);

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
  const policy = policyHere(rules, alsoProtected);
  return checkCommand({ command, cwd, policy, facts: agentFacts() });
}

export function policyHere(rules: RuleSet | undefined, alsoProtected: string[] = []): Policy {
  return {
    constraints: rules?.constraints ?? [],
    ruleFiles: [...(rules ? pathsOf(rules) : []), ...alsoProtected],
    dataDir: findDataDir(),
    hostNames: [hostname()],
  };
}

/**
 * This process has the agent's environment. The agent's shell may load a profile on top of it, so
 * a variable that is missing here is unknown, unless it only chooses where a tool acts.
 */
export function agentFacts(): HostFacts {
  const unset = Object.fromEntries(DESTINATION_VARIABLES.map((name) => [name, undefined]));
  return { ...localFacts({ ...unset, ...process.env }), isEnvPartial: true };
}
