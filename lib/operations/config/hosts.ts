// The `hosts` and `agents` sections.
import { batchesOf, BelayError } from "@/lib/base";
import { findShortage, listCandidates, storePolicy } from "@/lib/operations/approvals";
import type { Context } from "@/lib/platform/context";
import { formerNamesOf, getHost, type Host, listHosts, OWN_HOSTS } from "@/lib/platform/db";
import {
  checkHost,
  checkRulesFile,
  createHost,
  getExternalHost,
  HOSTS_AT_ONCE,
  type HostSettings,
  setRetired,
  storeHost,
  storeName,
} from "@/lib/policy/hosts";
import { keepPlaceFor } from "@/lib/team/auth";
import { describeApprovals, describeHost } from "./export";
import type { Mistake } from "./read";
import type { ApprovalsEntry, Config, HostEntry } from "./schema";
import { at, listDifferences, sortedOnce, type Work } from "./work";

export interface CheckedHost {
  index: number;
  entry: HostEntry;
  stored?: Host;
  settings: HostSettings;
}

export interface CheckedAgents {
  stored: Host;
  settings: Pick<HostSettings, "rulesFile">;
  approvals: ApprovalsEntry;
}

/** Signs in to the hosts that are new or have moved, and so comes before the transaction. */
export async function checkHosts(
  ctx: Context,
  entries: HostEntry[],
  mistakes: Mistake[],
): Promise<CheckedHost[]> {
  const hosts = await ctx.db.host.findMany({ where: OWN_HOSTS });
  const named = (name: string): Host[] => hosts.filter((it) => it.name === name);
  const isListed = (name: string): boolean => entries.some((it) => it.name === name);
  const checked: CheckedHost[] = [];
  async function check([index, entry]: [number, HostEntry]): Promise<void> {
    const [stored] = [entry.name, ...entry.formerly.filter((it) => !isListed(it))].flatMap(named);
    await at(mistakes, ["hosts", index], async () => {
      requireFitting(entry, stored);
      const settings = await checkHost(ctx, entry.kind, toForm(entry, stored), stored);
      if (stored && checked.some((it) => it.stored === stored))
        throw new BelayError("invalid", `Two hosts cannot both have been ${stored.name}.`);
      checked.push({ index, entry, stored, settings });
    });
  }
  for (const batch of batchesOf([...entries.entries()], HOSTS_AT_ONCE))
    await Promise.all(batch.map(check));
  return checked.sort((a, b) => a.index - b.index);
}

export async function checkAgents(
  { db }: Context,
  { rules, approvals }: NonNullable<Config["agents"]>,
): Promise<CheckedAgents> {
  const stored = await getExternalHost(db);
  const rulesFile = rules ? await checkRulesFile(rules, stored.rulesFile) : "";
  return { stored, settings: { rulesFile }, approvals };
}

/** Returns the ids of the hosts in the file. */
export async function applyHosts(work: Work, checked: CheckedHost[]): Promise<number[]> {
  const ids: number[] = [];
  for (const host of checked)
    await at(work.mistakes, ["hosts", host.index], async () =>
      ids.push(await applyHost(work, host)),
    );
  return ids;
}

export async function retireAllBut(work: Work, ids: number[]): Promise<void> {
  const { ctx, tx, by } = work;
  for (const host of await listHosts(tx)) {
    if (host.kind === "practice" || ids.includes(host.id)) continue;
    work.removals.push(`Retire the host ${host.name}`);
    await at(work.mistakes, ["hosts"], () => setRetired(tx, ctx, by, host, true));
  }
}

export async function applyAgents(
  work: Work,
  { stored, settings, approvals }: CheckedAgents,
): Promise<void> {
  const { ctx, tx, by } = work;
  const [before, after] = [stored.rulesFile, settings.rulesFile];
  if (before !== after) await storeHost(tx, ctx, by, stored.id, settings);
  const differences = [
    ...listDifferences({ rules: before }, { rules: after }),
    ...(await applyApprovals(work, stored, approvals)),
  ];
  const list = before && !after ? work.removals : work.changes;
  if (differences.length > 0) list.push(`Change the agents: ${differences.join("; ")}`);
}

async function applyHost(work: Work, { entry, stored, settings }: CheckedHost): Promise<number> {
  const { ctx, tx, by, changes } = work;
  const { name, kind } = entry;
  const host = stored
    ? await getHost(tx, stored.id)
    : await createHost(tx, ctx, by, { name, kind }, settings);
  if (!stored) changes.push(`Add the host ${name}`);
  if (host.retiredAt) {
    await setRetired(tx, ctx, by, host, false);
    changes.push(`Bring back the host ${name}`);
  }
  if (host.name !== name) await storeName(tx, by, host, name);
  const former = sortedOnce(entry.formerly).filter((it) => it !== name);
  const wanted = { ...host, ...settings, name, formerNames: former.join(" ") || null };
  const differences = listDifferences(await describeHost(tx, host), await describeHost(tx, wanted));
  if (differences.length > 0) {
    await tx.host.update({ where: { id: host.id }, data: { formerNames: wanted.formerNames } });
    await storeHost(tx, ctx, by, host.id, settings);
  }
  differences.push(...(await applyApprovals(work, wanted, entry.approvals)));
  const losesLimit =
    formerNamesOf(host).some((it) => it !== name && !former.includes(it)) ||
    (host.kubeContext !== null && settings.kubeContext === null);
  if (stored && differences.length > 0)
    (losesLimit ? work.removals : changes).push(
      `Change the host ${name}: ${differences.join("; ")}`,
    );
  return host.id;
}

/** Unlike the page, it takes a quorum that cannot be met yet, as people may join later. */
async function applyApprovals(
  { tx, by, notes }: Work,
  host: Host,
  entry: ApprovalsEntry,
): Promise<string[]> {
  const before = await describeApprovals(tx, host);
  const { quorum = before.quorum, solo: soloMode = before.solo } = entry;
  const highRiskQuorum = entry.high_risk_quorum ?? Math.max(quorum, before.high_risk_quorum);
  if (highRiskQuorum < quorum)
    throw new BelayError("invalid", "high_risk_quorum cannot be lower than quorum.");
  const approvers = sortedOnce(entry.approvers ?? before.approvers);
  const wanted = { quorum, high_risk_quorum: highRiskQuorum, solo: soloMode, approvers };
  const differences = listDifferences(before, wanted);
  if (differences.length === 0) return [];
  const approverIds: string[] = [];
  for (const email of approvers) approverIds.push(await keepPlaceFor(tx, email));
  const policy = { quorum, highRiskQuorum, soloMode };
  await storePolicy(tx, by, { hostId: host.id, approverIds, ...policy });
  const shortage = findShortage(policy, await listCandidates(tx, host.id));
  if (shortage) notes.push(`${host.name}: ${shortage}`);
  return differences;
}

function requireFitting(entry: HostEntry, stored?: Host): void {
  const { name, kind } = entry;
  const unfit = {
    ssh: [],
    local: ["address", "fingerprint"],
    practice: ["address", "fingerprint", "folder", "rules"],
  } as const;
  const stray = unfit[kind].find((key) => entry[key] !== undefined);
  const problem = [
    stored &&
      stored.kind !== kind &&
      `${stored.name} is of the kind ${stored.kind}, which cannot change.`,
    !stored &&
      kind === "practice" &&
      `Only the host named practice has that kind, and not ${name}.`,
    stray && `"${stray}" does not go with the kind ${kind}.`,
  ].find(Boolean);
  if (problem) throw new BelayError("invalid", problem);
}

function toForm(entry: HostEntry, stored?: Host): object {
  return {
    ...entry,
    mode: entry.mode ?? stored?.mode ?? "supervised",
    cwd: entry.folder,
    rulesFile: entry.rules,
    groupName: entry.group ?? null,
    kubeContext: entry.kube_context ?? null,
    maySudo: entry.sudo,
    approversWaive: entry.approvers_waive,
  };
}
