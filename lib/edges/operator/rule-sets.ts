// Takes in the RuleSets, and writes back to each what became of it.
import { formatList, messageOf } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, RULE_SET_PREFIX } from "@/lib/platform/db";
import { recordGoverned, saveRuleSet } from "@/lib/policy/hosts";
import { rulesInForce } from "@/lib/policy/rulebook";
import { readValue } from "@/lib/team/settings";
import type { Cluster } from "./cluster";
import { isSame, type RuleSet } from "./resources";
import { statusOfRuleSet, type Trouble } from "./rule-set-status";

/** The host of each governed service account's RuleSet, by the account's username. */
export type Governed = Map<string, Host>;

interface Claims {
  governed: Governed;
  /** The name of the host that has each account so far. */
  holders: Map<string, string>;
  ownNamespace: string;
}

const USERNAME = /^system:serviceaccount:([^:]+):([^:]+)$/;

/** `namespace/name`, or undefined for a user that is no service account. */
export function accountOf(username: string): string | undefined {
  return USERNAME.exec(username)?.slice(1).join("/");
}

/** No status says that rules are in force before `enforce` has put them there. */
export async function syncRuleSets(
  ctx: Context,
  cluster: Cluster,
  enforce: (governed: Governed) => Promise<void>,
): Promise<void> {
  const ruleSets = await cluster.list("rulesets");
  const governed: Governed = new Map();
  const accountsByHost: Record<string, string[]> = {};
  const taken: { ruleSet: RuleSet; host: Host; troubles: Trouble[] }[] = [];
  const claims = {
    governed,
    holders: await findHolders(ctx, ruleSets),
    ownNamespace: cluster.namespace,
  };
  const oldestFirst = ruleSets.toSorted((a, b) =>
    a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp),
  );
  for (const ruleSet of oldestFirst) {
    const { text, trouble } = await readText(cluster, ruleSet);
    const host = await saveRuleSet(ctx, ruleSet.metadata.name, text);
    await rulesInForce(ctx, host);
    const { accounts, troubles } = claimAccounts(ruleSet, host, claims);
    accountsByHost[host.name] = accounts;
    taken.push({ ruleSet, host, troubles: trouble ? [trouble, ...troubles] : troubles });
  }
  const failures = await enforce(governed).then(
    () => [],
    (error: unknown) => [
      { reason: "NotRegistered", message: `It may not be enforced. ${messageOf(error)}` },
    ],
  );
  await recordGoverned(ctx, accountsByHost);

  for (const { ruleSet, host, troubles } of taken) {
    const status = await statusOfRuleSet(ctx, ruleSet, host, [...failures, ...troubles]);
    if (!isSame(status, ruleSet.status)) await cluster.setStatus("rulesets", ruleSet, status);
  }
}

async function readText(
  cluster: Cluster,
  { spec: { rules, configMap } }: RuleSet,
): Promise<{ text?: string; trouble?: Trouble }> {
  if (!configMap) return { text: rules };
  const { name, key } = configMap;
  const text = (await cluster.readConfigMap(name))?.[key];
  const message = `No ConfigMap ${name} in ${cluster.namespace} has the key ${key}.`;
  return text === undefined ? { trouble: { reason: "ConfigMapMissing", message } } : { text };
}

/** An account stays with the RuleSet that has it, so that naming it in a looser one frees it of nothing. */
async function findHolders({ db }: Context, ruleSets: RuleSet[]): Promise<Claims["holders"]> {
  const recorded = await readValue(db, "governed");
  const held = ruleSets.flatMap(({ metadata, spec }) => {
    const host = RULE_SET_PREFIX + metadata.name;
    const named = spec.serviceAccounts.map(({ namespace, name }) => `${namespace}/${name}`);
    return named.filter((it) => recorded[host]?.includes(it)).map((it) => [it, host] as const);
  });
  return new Map(held);
}

function claimAccounts(
  { spec }: RuleSet,
  host: Host,
  { governed, holders, ownNamespace }: Claims,
): { accounts: string[]; troubles: Trouble[] } {
  const accounts: string[] = [];
  const troubles: Trouble[] = [];
  // Belay could not come back up if its own account, or a controller's, had to ask it first.
  const spared = [ownNamespace, "kube-system"];
  for (const { namespace, name } of spec.serviceAccounts) {
    const [account, username] = [
      `${namespace}/${name}`,
      `system:serviceaccount:${namespace}:${name}`,
    ];
    const holder = holders.get(account) ?? governed.get(username)?.name ?? host.name;
    if (spared.includes(namespace)) {
      const message = `${account} is not governed, as no account in ${formatList(spared)} can be.`;
      troubles.push({ reason: "AccountRefused", message });
    } else if (holder !== host.name) {
      troubles.push({
        reason: "AccountRefused",
        message: `${account} is already governed by ${holder}.`,
      });
    } else {
      governed.set(username, host);
      accounts.push(account);
    }
  }
  return { accounts, troubles };
}
