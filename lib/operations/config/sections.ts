// The `approver_groups`, `alert_rules` and `budget` sections.
import { isDeepStrictEqual } from "node:util";
import { BelayError, plural } from "@/lib/base";
import { dropGroup, listGroups, storeGroup } from "@/lib/operations/approvals";
import { createAlertRule, dropAlertRule, listAlertRules } from "@/lib/operations/incidents";
import { type Budget, getHostNamed } from "@/lib/platform/db";
import { keepPlaceFor } from "@/lib/team/auth";
import { describeBudgetChange, readBudget, storeBudget } from "@/lib/team/spend";
import { describeAlertRules, describeGroups } from "./export";
import { type AlertRuleEntry, BUDGET_KEYS, type Config, type GroupEntry } from "./schema";
import { at, listDifferences, sortedOnce, type Work } from "./work";

export async function applyGroups(work: Work, entries: GroupEntry[]): Promise<void> {
  const stored = await describeGroups(work.tx);
  for (const { name } of stored) {
    if (entries.some((it) => it.name === name)) continue;
    await dropGroup(work.tx, work.by, name);
    work.removals.push(`Remove the approver group ${name}`);
  }
  for (const [index, entry] of entries.entries()) {
    const before = stored.find(({ name }) => name === entry.name);
    const wanted = { ...entry, members: sortedOnce(entry.members) };
    await at(work.mistakes, ["approver_groups", index, "channel"], () =>
      applyGroup(work, wanted, before),
    );
  }
}

async function applyGroup(
  { tx, by, changes, notes }: Work,
  entry: GroupEntry,
  before?: GroupEntry,
): Promise<void> {
  const { name, quorum, sso_group: ssoGroup = null } = entry;
  const differences = before && listDifferences(before, entry);
  if (differences?.length === 0) return;
  const channel = entry.channel
    ? await tx.channel.findUnique({ where: { name: entry.channel } })
    : null;
  if (entry.channel && !channel)
    throw new BelayError(
      "not_found",
      `There is no channel ${entry.channel}. Add it under channels.`,
    );
  const memberIds: string[] = [];
  for (const email of entry.members) memberIds.push(await keepPlaceFor(tx, email));
  await storeGroup(tx, by, { name, quorum, ssoGroup, memberIds, channelId: channel?.id ?? null });
  changes.push(
    differences
      ? `Change the approver group ${name}: ${differences.join("; ")}`
      : `Add the approver group ${name}`,
  );

  const [group] = await listGroups(tx, [name]);
  const active = group?.members.filter(({ isActive }) => isActive).length ?? 0;
  if (active < quorum)
    notes.push(
      `The group ${name} needs ${plural(quorum, "approval")}, but has ${plural(active, "member")} who can approve.`,
    );
}

/** They are tried in order, so from the first that differs, all are made anew. */
export async function applyAlertRules(work: Work, entries: AlertRuleEntry[]): Promise<void> {
  const { tx, by } = work;
  const [rows, stored] = [await listAlertRules(tx), await describeAlertRules(tx)];
  const isSame = (entry: AlertRuleEntry, index: number): boolean =>
    listDifferences(stored[index] ?? {}, entry).length === 0;
  const differing = entries.findIndex((entry, index) => !isSame(entry, index));
  const kept = differing === -1 ? entries.length : differing;

  for (const rule of rows.slice(kept)) {
    await dropAlertRule(tx, by, rule);
    if (!entries.some(({ labels }) => labels === rule.matchers))
      work.removals.push(`Remove the alert rule for ${rule.matchers}`);
  }
  for (const [index, { labels: matchers, task, host, query = null }] of [
    ...entries.entries(),
  ].slice(kept)) {
    const found = await at(work.mistakes, ["alert_rules", index, "host"], () =>
      getHostNamed(tx, host),
    );
    if (!found) continue;
    await at(work.mistakes, ["alert_rules", index, "labels"], () =>
      createAlertRule(tx, by, { matchers, task, query, hostId: found.id }),
    );
    const isNew = !stored.some(({ labels }) => labels === matchers);
    work.changes.push(`${isNew ? "Add" : "Replace"} the alert rule for ${matchers}`);
  }
}

/** A key that is left out stays as it is. */
export async function applyBudget(
  { tx, by, changes }: Work,
  entry: NonNullable<Config["budget"]>,
): Promise<void> {
  const before = await readBudget(tx);
  const given = Object.entries(BUDGET_KEYS).flatMap(([part, key]) =>
    key in entry ? [[part, entry[key]]] : [],
  );
  const after: Budget = { ...before, ...Object.fromEntries(given) };
  if (isDeepStrictEqual(before, after)) return;
  await storeBudget(tx, by, after);
  changes.push(`Change the budget: ${describeBudgetChange(before, after)}`);
}
