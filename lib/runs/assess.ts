import type { Context } from "@/lib/context";
import type { Host } from "@/lib/db/generated/client";
import { checkCommand } from "@/lib/guard/check";
import type { Assessment } from "@/lib/guard/types";
import { withFewFiles } from "@/lib/hosts/few-files";
import { machineOf } from "@/lib/hosts/machine";
import { lastSeen } from "@/lib/rulebook/in-force";
import { pathsOf } from "@/lib/rules/sources";
import type { RuleSet } from "@/lib/rules/types";
import { constraintsOn } from "./host-constraints";
import { withoutRepeats } from "./same-rules";

/**
 * Puts a command to the guard, against the host as it is now. Whoever runs it themselves may do so
 * in zsh or with a terminal, which Belay's executor never does.
 */
export async function assess(
  ctx: Context,
  host: Host,
  rules: RuleSet,
  command: string,
  isRunByBelay: boolean = true,
): Promise<Assessment> {
  const hosts = await lastSeen(ctx);
  const request = {
    command,
    cwd: host.cwd,
    isRunByBelay,
    policy: {
      constraints: constraintsOn(host, withoutRepeats(rules.constraints)),
      // Hosts share a machine, so one must not rewrite another's rules.
      ruleFiles: [...pathsOf(rules), ...hosts.flatMap(({ paths }) => paths)],
      dataDir: ctx.config.dataDir,
      fence: host.kind === "practice" ? host.cwd : undefined,
      sudo: host.maySudo,
      kubeContext: host.kubeContext ?? undefined,
    },
  };
  const facts = await machineOf(host, ctx.config).facts();
  const small = await withFewFiles(facts, (few) => checkCommand({ ...request, facts: few }));
  return small ?? ctx.checkApart({ host, here: ctx.config, request });
}
