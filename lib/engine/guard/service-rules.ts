// A ban on restarting or stopping a service is about the service, whichever tool reaches it.
import { onceEach } from "@/lib/base";
import { type Effect, type EffectOf, ofKind, targetsOf } from "@/lib/engine/shell";
import { actsOn } from "./named-rules";

const SERVICE_COMMANDS = [
  /^(sudo )?(?<tool>systemctl|docker) (?<verb>restart|stop) (?<name>[^\s-]\S*)$/,
  /^(sudo )?(?<tool>service) (?<name>\S+) (?<verb>restart|stop)$/,
];
const RESTARTS = /(^|[-_])restart$|^(condrestart|force-reload)$/;

const partsOf = onceEach(
  ({ command }: { command: string }): Partial<Record<string, string>> =>
    SERVICE_COMMANDS.map((it) => it.exec(command)).find(Boolean)?.groups ?? {},
);

/**
 * The name of the service that a rule's command restarts or stops, if one of the effects may do the same
 * in other words. A stop counts as a restart too, as it is the first half of one.
 */
export function interruptedService(
  rule: { command: string },
  effects: Effect[],
): string | undefined {
  const { tool, verb, name } = partsOf(rule);
  if (name === undefined) return undefined;
  const resource = tool === "docker" ? "container" : "service";
  const interrupts = ({ harm, by }: EffectOf<"act">): boolean =>
    harm === "outage" || (verb === "restart" && !!by?.args.some((it) => RESTARTS.test(it)));
  // Debian's `postgresql` unit passes a restart on to each instance, such as `postgresql@16-main`.
  const reaches = (action: EffectOf<"act">): boolean =>
    actsOn(action, { resource, name }) === "yes" ||
    targetsOf(action).some((it) => name.startsWith(`${it.name?.replace(/\.service$/, "")}@`));
  return ofKind(effects, "act").some((it) => interrupts(it) && reaches(it)) ? name : undefined;
}
