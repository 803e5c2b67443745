// Each RuleSet of a cluster is a host, so its text gets versions, and a loosening waits, like any other.
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { tidyText } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { type Host, recordEvent, RULE_SET_PREFIX, RULED_HOSTS } from "@/lib/platform/db";
import { readSource, writeSources } from "@/lib/platform/machines";
import { forgetRules, inTurn } from "@/lib/policy/rulebook";
import { readValue, writeValue } from "@/lib/team/settings";

/** Without a `text`, as when its ConfigMap is missing, the last one stays. */
export async function saveRuleSet(ctx: Context, ruleSet: string, text?: string): Promise<Host> {
  const name = RULE_SET_PREFIX + ruleSet;
  const rulesFile = join(ctx.config.dataDir, "cluster", "rulesets", ruleSet, "AGENTS.md");
  if (text !== undefined && tidyText(text) !== (await readSource(rulesFile).catch(() => null))) {
    await mkdir(dirname(rulesFile), { recursive: true, mode: 0o700 });
    await writeSources([{ file: rulesFile, text: tidyText(text) }]);
  }
  const host = await ctx.db.host.findUnique({ where: { name } });
  if (host?.rulesFile === rulesFile) return host;
  const create = { name, rulesFile, kind: "external", mode: "autonomous", cwd: "" } as const;
  return ctx.transact((tx) => tx.host.upsert({ where: { name }, create, update: { rulesFile } }));
}

/**
 * Records which service accounts each RuleSet governs, by its host's name. A host that is left out
 * loses its rules, and keeps its runs and versions.
 */
export async function recordGoverned(ctx: Context, now: Record<string, string[]>): Promise<void> {
  const before = await readValue(ctx.db, "governed");
  const hosts = await ctx.db.host.findMany({
    where: { name: { startsWith: RULE_SET_PREFIX }, ...RULED_HOSTS },
  });
  const changed = hosts.filter(
    ({ name }) => !now[name] || !isDeepStrictEqual(before[name], now[name]),
  );
  for (const { id: hostId, name } of changed) {
    const accounts = now[name];
    await inTurn(ctx, hostId, () =>
      ctx.transact(async (tx) => {
        const { [name]: replaced, ...others } = await readValue(tx, "governed");
        await writeValue(tx, "governed", accounts ? { ...others, [name]: accounts } : others);
        const data = { hostId, accounts: accounts ?? [] };
        await recordEvent(tx, { type: "cluster.governed", data });
        if (accounts) return;
        await tx.host.update({ where: { id: hostId }, data: { rulesFile: "" } });
        await forgetRules(tx, ctx, hostId);
      }),
    );
  }
}
