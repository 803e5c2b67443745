// Takes in the RuleSets, and writes back to each what became of it.
import { formatList } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { recordGoverned, saveRuleSet } from "@/lib/policy/hosts";
import { rulesInForce } from "@/lib/policy/rulebook";
import type { Cluster } from "./cluster";
import { isSame, type RuleSet } from "./resources";
import { statusOfRuleSet, type Trouble } from "./rule-set-status";

/** The host of each governed service account's RuleSet, by the account's username. */
export type Governed = Map<string, Host>;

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
  const governed: Governed = new Map();
  const accountsByHost: Record<string, string[]> = {};
  const taken: { ruleSet: RuleSet; host: Host; troubles: Trouble[] }[] = [];
  // The older one keeps an account, so that a new RuleSet can loosen nothing.
  const oldestFirst = (await cluster.list("rulesets")).toSorted((a, b) =>
    a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp),
  );
  for (const ruleSet of oldestFirst) {
    const { text, trouble } = await readText(cluster, ruleSet);
    const host = await saveRuleSet(ctx, ruleSet.metadata.name, text);
    await rulesInForce(ctx, host);
    const { accounts, troubles } = claimAccounts(ruleSet, host, governed, cluster.namespace);
    accountsByHost[host.name] = accounts;
    taken.push({ ruleSet, host, troubles: trouble ? [trouble, ...troubles] : troubles });
  }
  await enforce(governed);
  await recordGoverned(ctx, accountsByHost);

  for (const { ruleSet, host, troubles } of taken) {
    const status = await statusOfRuleSet(ctx, ruleSet, host, troubles);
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

function claimAccounts(
  { spec }: RuleSet,
  host: Host,
  governed: Governed,
  ownNamespace: string,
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
    const other = governed.get(username);
    if (spared.includes(namespace)) {
      const message = `${account} is not governed, as no account in ${formatList(spared)} can be.`;
      troubles.push({ reason: "AccountRefused", message });
    } else if (other) {
      troubles.push({
        reason: "AccountRefused",
        message: `${account} is already governed by ${other.name}.`,
      });
    } else {
      governed.set(username, host);
      accounts.push(account);
    }
  }
  return { accounts, troubles };
}
