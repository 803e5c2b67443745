// The name that a person types to confirm a command of high risk.
import { destinationsOf, type Effect, isHarmless, LOCALHOST } from "@/lib/engine/shell";
import type { Case } from "./concern";

/** What can be read off a card and typed, on a phone too. */
const TYPABLE = /^[!-~]{1,100}$/;

/** Where its gravest effect lands. Undefined for the machine that the command runs on. */
export function findTarget({ effects, environments }: Case): string | undefined {
  const weigh = (effect: Effect): number =>
    Number(environments.isProduction(effect) === "yes") * 2 +
    Number(effect.kind === "act" && effect.harm !== undefined);
  const nameOf = (effect: Effect): string | undefined => {
    const remote = ("path" in effect ? [] : destinationsOf(effect.by)).flatMap(({ kind, name }) =>
      (kind === "context" || kind === "host") && name && name !== LOCALHOST ? name : [],
    );
    return [...environments.ofEffect(effect).sure, ...remote].find((it) => TYPABLE.test(it));
  };
  const named = effects.filter(
    (it) => !isHarmless(it) && (environments.areNamed || isElsewhere(it)) && nameOf(it),
  );
  const [first] = named;
  return first && nameOf(named.reduce((best, it) => (weigh(it) > weigh(best) ? it : best)));
}

function isElsewhere(effect: Effect): boolean {
  return !("path" in effect) && destinationsOf(effect.by).length > 0;
}
