// What the forms offer.
import { oneLine } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, keeperOf } from "@/lib/platform/db";
import { maskedRules, rulesInForce } from "@/lib/policy/rulebook";

const VERSIONS = 30;
const TASKS = 12;

export interface FormChoices {
  hostId: number;
  models: string[];
  /** The one in force first. */
  versions: { id: number; number: number; status: string }[];
  /** The host's latest tasks, and then the titles of its recipes. */
  tasks: string[];
}

export async function listChoices(ctx: Context, host: Host): Promise<FormChoices> {
  const hostId = host.id;
  const { rules, current } = await rulesInForce(ctx, host);
  const versions = await ctx.db.ruleVersion.findMany({
    where: { hostId: keeperOf(host), status: { not: "kept" } },
    select: { id: true, number: true, status: true },
    orderBy: { number: "desc" },
    take: VERSIONS,
  });
  const runs = await ctx.db.run.findMany({
    where: { hostId, kind: "task" },
    select: { title: true },
    orderBy: { id: "desc" },
    take: TASKS,
  });
  const recipes = maskedRules(ctx, rules).sections.flatMap((it) => it.recipes);
  const titles = [...runs, ...recipes].map(({ title }) => oneLine(title));
  const models = await ctx.models.list().catch(() => []);
  return {
    hostId,
    models: models.map(({ name }) => name),
    versions: versions.sort((a, b) => Number(b.id === current?.id) - Number(a.id === current?.id)),
    tasks: [...new Set(titles)].filter(Boolean).slice(0, TASKS),
  };
}
