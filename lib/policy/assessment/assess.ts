import { hostname } from "node:os";
import {
  type Assessment,
  checkCommand,
  type CheckRequest,
  type Policy,
  withoutRepeats,
} from "@/lib/engine/guard";
import { pathsOf, type RuleSet } from "@/lib/engine/rules";
import { unseal } from "@/lib/engine/secrets";
import type { Config, Context } from "@/lib/platform/context";
import { formerNamesOf, type Host, type Prisma, type Step } from "@/lib/platform/db";
import { machineOf, withFewFiles } from "@/lib/platform/machines";
import { lastSeen } from "@/lib/policy/rulebook";
import { constraintsOn } from "./host-constraints";

/**
 * Puts a command to the guard, against the host as it is now. Unless it `isRunByBelay`, it may be
 * run in zsh or with a terminal, which Belay's executor never does.
 */
export async function assess(
  ctx: Context,
  host: Host,
  rules: RuleSet,
  command: string,
  known: Pick<CheckRequest, "isRunByBelay" | "observation" | "foreseen"> = {},
): Promise<Assessment> {
  const policy = await policyOn(ctx, host, rules);
  const request = { command, cwd: host.cwd, isRunByBelay: true, ...known, policy };
  const facts = await machineOf(host, ctx.config).facts();
  const small = await withFewFiles(facts, (few) => checkCommand({ ...request, facts: few }));
  return small ?? ctx.checkApart({ host, here: ctx.config, request });
}

/** A command that Belay is to run, as `assess` puts it to the guard. */
export async function settingOn(
  ctx: Context,
  host: Host,
  rules: RuleSet,
  command: string,
): Promise<CheckRequest> {
  const policy = await policyOn(ctx, host, rules);
  const facts = await machineOf(host, ctx.config).facts();
  return { command, cwd: host.cwd, isRunByBelay: true, policy, facts };
}

export async function policyOn(ctx: Context, host: Host, rules: RuleSet): Promise<Policy> {
  const hosts = await lastSeen(ctx);
  return {
    constraints: constraintsOn(host, withoutRepeats(rules.constraints)),
    // Hosts share a machine, so one must not rewrite another's rules.
    ruleFiles: [...new Set([...pathsOf(rules), ...hosts.flatMap(({ paths }) => paths)])],
    hostNames: namesOf(host),
    formerNames: formerNamesOf(host),
    otherHosts: hosts
      .filter((it) => it.host.kind === "ssh" && it.host.id !== host.id)
      .map((it) => ({
        names: [...namesOf(it.host), ...formerNamesOf(it.host)].map((name) => name.toLowerCase()),
        constraints: constraintsOn(it.host, it.inForce.rules.constraints),
      })),
    isInIncident:
      rules.constraints.some((it) => it.unlessIncident) && (await isInIncident(ctx, host)),
    opensApprovals: true,
    dataDir: ctx.config.dataDir,
    fence: host.kind === "practice" ? host.cwd : undefined,
    sudo: host.maySudo,
    kubeContext: host.kubeContext ?? undefined,
  };
}

/** Belay also opens one after a breach, and that must not lift a rule. */
export async function isInIncident({ db }: Context, { id }: Host): Promise<boolean> {
  const where: Prisma.IncidentWhereInput = {
    resolvedAt: null,
    origin: { in: ["alert", "person"] },
    OR: [{ hostId: id }, { hostId: null }],
  };
  return (await db.incident.count({ where })) > 0;
}

/** The practice host is a folder of samples, and so in no environment that its machine is in. */
function namesOf({ kind, name, address }: Host): string[] {
  if (kind === "practice") return [name];
  return [name, address?.replace(/^.*@|:\d+$/g, "") ?? hostname()];
}

/** For the guard and the executor only. */
export function originalCommand(
  config: Config,
  step: Pick<Step, "command" | "sealedCommand">,
): string {
  return step.sealedCommand === null ? step.command : unseal(step.sealedCommand, config.secret);
}
