// The machine on which another agent works, as the guard needs to know it.
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import type { Policy } from "@/lib/engine/guard";
import { pathsOf, type RuleSet, type RuleSources } from "@/lib/engine/rules";
import type { HostFacts } from "@/lib/engine/shell";
import { localFacts } from "@/lib/platform/machines";
import { findDataDir } from "./data-dir";

/** All of a set of rules that the guard needs, and that its lines can be quoted from. */
export type Compiled = RuleSources & Pick<RuleSet, "constraints">;

const DESTINATION_VARIABLES = `KUBECONFIG DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG
  AWS_PROFILE AWS_DEFAULT_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_CONFIG_FILE
  CLOUDSDK_CONFIG CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CORE_PROJECT AZURE_CONFIG_DIR
  TF_WORKSPACE TF_DATA_DIR AWS_ACCESS_KEY_ID PGHOST PGHOSTADDR PGPORT PGSERVICE MYSQL_HOST
  MYSQL_TCP_PORT`.split(/\s+/);

/** The first of the names that exists in the folder, or else in the nearest one above it. */
export function findNearest(names: string[], folder: string): string | undefined {
  const path = names.map((name) => join(folder, name)).find(existsSync);
  return path ?? (dirname(folder) === folder ? undefined : findNearest(names, dirname(folder)));
}

export function policyHere(rules: Compiled | undefined): Policy {
  return {
    constraints: rules?.constraints ?? [],
    ruleFiles: rules ? pathsOf(rules) : [],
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
