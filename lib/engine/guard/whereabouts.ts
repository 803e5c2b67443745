// Where a change lands, for the change report.
import { isHarmless } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import type { Case } from "./concern";

type Whereabouts = NonNullable<Assessment["whereabouts"]>;

/** An environment of any other name, such as `live` or `eu`, may be production. */
const NOT_PRODUCTION =
  /(^|[_-])(dev(elopment)?|test(ing)?|stag(e|ing)|qa|uat|sandbox|(pre|non)-?prod)([\d_-]|$)/;

export function findWhereabouts({ effects, environments }: Case, isCut: boolean): Whereabouts {
  const changes = effects.filter((it) => !isHarmless(it));
  const placements = changes.map((it) => environments.ofEffect(it));
  const names = [...new Set(placements.flatMap(({ sure, maybe }) => sure.concat(maybe)))].sort();
  if (changes.some((it) => environments.isProduction(it) === "yes"))
    return { environments: names, isProduction: true };
  // A push, or a program that Belay cannot read, may change something far from where it runs.
  const isPlaced =
    !isCut &&
    changes.every(({ kind }) => kind !== "unknown") &&
    placements.every((it) => it.sure.length > 0 && !it.isUnplaced && !it.reachesOut);
  const isOutside = isPlaced && names.length > 0 && names.every((it) => NOT_PRODUCTION.test(it));
  return isOutside ? { environments: names, isProduction: false } : { environments: names };
}
