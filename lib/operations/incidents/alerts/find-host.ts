// Which of Belay's hosts an alert is about.
import { isIP } from "node:net";
import { ACTIVE_HOSTS, formerNamesOf, type Tx } from "@/lib/platform/db";
import type { Labels } from "./stored";

/** In the order in which they are believed. */
const HOST_LABELS = ["host", "hostname", "node", "instance"];

/** Gives the id of the host that the labels name. A name that fits two hosts names neither. */
export async function readHostFinder(tx: Tx): Promise<(labels: Labels) => number | undefined> {
  const stored = await tx.host.findMany({
    where: ACTIVE_HOSTS,
    select: { id: true, name: true, address: true, formerNames: true },
  });
  const hosts = stored.map(({ id, name, address, formerNames }) => ({
    id,
    name: name.toLowerCase(),
    formerNames: formerNamesOf({ formerNames }),
    machines: [name, address].flatMap((it) => (it && machineOf(it)) || []),
  }));

  function findNamed(value: string): number | undefined {
    const machine = machineOf(value) ?? "";
    const closestFirst = [
      hosts.filter(({ name }) => name === value.toLowerCase() || name === machine),
      hosts.filter(({ machines }) => machines.includes(machine)),
      hosts.filter(({ machines }) => machines.some((it) => differByDomain(it, machine))),
      hosts.filter(({ formerNames }) =>
        formerNames.some((it) => it === machine || differByDomain(it, machine)),
      ),
    ];
    const found = closestFirst.find(({ length }) => length > 0);
    return found?.length === 1 ? found[0]?.id : undefined;
  }
  return (labels) => HOST_LABELS.flatMap((label) => findNamed(labels[label] ?? "") ?? [])[0];
}

/** `web-1.example.com`, from `WEB-1.example.com:9100`, `ops@web-1.example.com` or a URL. */
function machineOf(address: string): string | undefined {
  const url = URL.parse(address.includes("://") ? address : `ssh://${address}`);
  return url?.hostname.toLowerCase().replace(/\.$/, "");
}

/** True for `web-1` and `web-1.example.com`, but not for `web-1.test` and `web-1.live`. */
function differByDomain(a: string, b: string): boolean {
  return !isIP(a) && !isIP(b) && (a.startsWith(`${b}.`) || b.startsWith(`${a}.`));
}
