import { stringify } from "yaml";
import { listAlertRules } from "@/lib/operations/incidents";
import { formerNamesOf, type Host, listHosts, type Tx } from "@/lib/platform/db";
import { fingerprintOf } from "@/lib/platform/machines";
import { getExternalHost } from "@/lib/policy/hosts";
import { readValue } from "@/lib/team/settings";
import { DOLLAR, readBudget } from "@/lib/team/spend";
import type { AlertRuleEntry, ApprovalsEntry, ChannelEntry, GroupEntry, HostEntry } from "./schema";

const HEADING = "# Belay's configuration. Apply it with `belay config apply FILE`.\n";

/** The same settings always give the same text, whatever order they were made in. */
export async function exportConfig(db: Tx): Promise<string> {
  const agents = await getExternalHost(db);
  const hosts: HostEntry[] = [];
  for (const host of byName(await listHosts(db))) hosts.push(await describeHost(db, host));
  const budget = await readBudget(db);
  const sections = {
    hosts,
    agents: {
      rules: agents.rulesFile || undefined,
      approvals: await describeApprovals(db, agents),
    },
    approver_groups: await describeGroups(db),
    channels: await describeChannels(db),
    alert_rules: await describeAlertRules(db),
    budget: {
      review_cap: budget.reviewCap / DOLLAR,
      overall_cap: budget.overallCap / DOLLAR,
      live_percent: budget.livePercent,
      time_zone: budget.timeZone,
      plan_estimate: budget.planEstimate / DOLLAR,
      verify_estimate: budget.verifyEstimate / DOLLAR,
      review_estimate: budget.reviewEstimate / DOLLAR,
    },
  };
  // Any other empty list says something that leaving it out would not.
  const withoutEmpty = (key: string, value: unknown): unknown =>
    Array.isArray(value) && value.length === 0 && (key === "formerly" || key === "members")
      ? undefined
      : value;
  return HEADING + stringify(sections, withoutEmpty, { lineWidth: 0 });
}

export async function describeHost(db: Tx, host: Host): Promise<HostEntry> {
  const isPractice = host.kind === "practice";
  return {
    name: host.name,
    formerly: formerNamesOf(host).sort(),
    kind: host.kind === "ssh" ? "ssh" : isPractice ? "practice" : "local",
    address: host.address ?? undefined,
    fingerprint: host.hostKey ? fingerprintOf(host.hostKey) : undefined,
    folder: isPractice ? undefined : host.cwd,
    rules: isPractice ? undefined : host.rulesFile,
    mode: host.mode,
    group: host.groupName ?? undefined,
    kube_context: host.kubeContext ?? undefined,
    sudo: host.maySudo,
    approvers_waive: host.approversWaive,
    approvals: await describeApprovals(db, host),
  };
}

export async function describeApprovals(db: Tx, host: Host): Promise<Required<ApprovalsEntry>> {
  const named = await db.user.findMany({ where: { namedOn: { some: { hostId: host.id } } } });
  return {
    quorum: host.quorum,
    high_risk_quorum: host.highRiskQuorum,
    solo: host.soloMode,
    approvers: named.map(({ email }) => email).sort(),
  };
}

export async function describeGroups(db: Tx): Promise<GroupEntry[]> {
  const include = { channel: true, members: { include: { user: true } } };
  return byName(await db.approverGroup.findMany({ include })).map((group) => ({
    name: group.name,
    quorum: group.quorum,
    members: group.ssoGroup ? [] : group.members.map(({ user }) => user.email).sort(),
    sso_group: group.ssoGroup ?? undefined,
    channel: group.channel?.name,
  }));
}

export async function describeAlertRules(db: Tx): Promise<AlertRuleEntry[]> {
  return (await listAlertRules(db)).map(({ matchers, task, host, query }) => ({
    labels: matchers,
    task,
    host: host.name,
    query: query ?? undefined,
  }));
}

/** A channel that was added on the page gets variables that are named after it. */
async function describeChannels(db: Tx): Promise<ChannelEntry[]> {
  const named = new Map(Object.entries(await readValue(db, "secretNames")));
  const taken = new Set([...named.values()].map(({ url }) => url));
  return byName(await db.channel.findMany()).map(({ name, kind }) => {
    let stem = ["BELAY_CHANNEL", ...(name.toUpperCase().match(/[A-Z\d]+/g) ?? [])].join("_");
    while (taken.has(`${stem}_URL`)) stem += "_2";
    const { url = `${stem}_URL`, secret = `${stem}_SECRET` } = named.get(name) ?? {};
    taken.add(url);
    return { name, kind, url_env: url, secret_env: kind === "webhook" ? secret : undefined };
  });
}

function byName<Row extends { name: string }>(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
