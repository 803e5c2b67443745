// Makes Belay match a configuration file, in one transaction. A section that is left out stays as it is.
import { z } from "zod";
import { BelayError, sha256, typedText } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Requester, type Tx } from "@/lib/platform/db";
import { inTurn, takeUpRules } from "@/lib/policy/rulebook";
import { applyChannels } from "./channels";
import { applyAgents, applyHosts, checkAgents, checkHosts, retireAllBut } from "./hosts";
import { type Mistake, readConfig } from "./read";
import { applyAlertRules, applyBudget, applyGroups } from "./sections";
import { at, findRepeats, type Work } from "./work";

export const applyInput = z.object({
  text: z.string().describe("The YAML."),
  file: typedText("file", 300)
    .default("The file")
    .describe("What errors and the audit log call it."),
  secrets: z.record(z.string(), z.string()).default({}).describe("The variables that it names."),
  dryRun: z.boolean().default(false),
  prune: z.boolean().default(false).describe("Whether it may take away what the file leaves out."),
});

export const appliedShape = z.object({
  changes: z.array(z.string()),
  removals: z.array(z.string()).describe("The changes that need `prune`."),
  notes: z.array(z.string()),
});

export type Applied = z.output<typeof appliedShape>;

/** A dry run makes every change too, so that it meets every refusal, and then takes them back. */
const ROLL_BACK = new Error("A dry run");

/** The caller must have made sure that `by` is an admin. */
export async function applyConfig(
  ctx: Context,
  by: Requester,
  input: z.output<typeof applyInput>,
): Promise<Applied> {
  const { file, text, dryRun, prune } = input;
  const { config, refuse } = readConfig(file, text);
  const {
    agents: ofAgents,
    approver_groups: groups,
    channels,
    alert_rules: alertRules,
    budget,
  } = config;
  const mistakes: Mistake[] = [
    ...findRepeats("hosts", config.hosts),
    ...findRepeats("approver_groups", groups),
    ...findRepeats("channels", channels),
  ];
  if (mistakes.length > 0) throw refuse(mistakes);
  const hosts = await checkHosts(ctx, config.hosts ?? [], mistakes);
  const agents =
    ofAgents && (await at(mistakes, ["agents", "rules"], () => checkAgents(ctx, ofAgents)));
  if (mistakes.length > 0) throw refuse(mistakes);

  const applied: Applied = { changes: [], removals: [], notes: [] };
  async function applyAll(tx: Tx): Promise<void> {
    const work: Work = { ctx, tx, by, mistakes, ...applied };
    if (channels) await applyChannels(work, channels, new Map(Object.entries(input.secrets)));
    if (groups) await applyGroups(work, groups);
    const hostIds = await applyHosts(work, hosts);
    if (agents) await at(mistakes, ["agents", "approvals"], () => applyAgents(work, agents));
    if (alertRules) await applyAlertRules(work, alertRules);
    if (config.hosts && mistakes.length === 0) await retireAllBut(work, hostIds);
    if (budget) await applyBudget(work, budget);

    if (mistakes.length > 0) throw refuse(mistakes);
    if (dryRun) throw ROLL_BACK;
    if (!prune) requireNoRemovals(file, applied.removals);
    const changes = applied.changes.length + applied.removals.length;
    if (changes > 0)
      await recordEvent(tx, {
        type: "settings.applied",
        data: { file, sha256: sha256(text), changes },
        by,
      });
  }

  const moved = [...hosts, ...(agents ? [agents] : [])].filter(
    ({ stored, settings }) => stored?.rulesFile !== settings.rulesFile,
  );
  const leaving = moved.flatMap(({ stored }) => stored?.id ?? []);
  await inTurn(ctx, leaving, () => ctx.transact(applyAll)).catch((error: unknown) => {
    if (error !== ROLL_BACK) throw error;
  });
  if (dryRun) return applied;

  const where = { name: { in: moved.map((it) => ("entry" in it ? it.entry : it.stored).name) } };
  for (const host of await ctx.db.host.findMany({ where, orderBy: { id: "asc" } }))
    if (host.rulesFile) await takeUpRules(ctx, host, by);
  return applied;
}

/** A file that was cut short, or an old one, must not take a team's hosts and channels with it. */
function requireNoRemovals(file: string, removals: string[]): void {
  if (removals.length === 0) return;
  const lines = [
    `${file} leaves out some of what Belay has. Applying it would:`,
    ...removals.map((it) => `  ${it}`),
  ];
  throw new BelayError(
    "conflict",
    [...lines, "Nothing was changed. Add --prune if that is meant."].join("\n"),
  );
}
