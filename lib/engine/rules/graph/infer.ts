// What follows from the claims. The order of rules plays no part: the strictest always wins.
import { atOnce, each, flatEach, groupBy, inSlices, type Steps } from "@/lib/base";
import { hasGlob } from "@/lib/engine/shell";
import { isScoped } from "../kinds";
import { placeOf } from "./claims";
import { PathIndex } from "./paths";
import type { Claim, Clash, Judge, Predicate, Ruling } from "./types";

/** Strictest first. */
const BARS: Predicate[] = [
  "protects",
  "forbids",
  "forbidsDeleting",
  "confirms",
  "confirmsDeleting",
];
/** These stop only some deletions. */
const CURBS: Predicate[] = ["retains", "limits", "conditions"];

/** A path that the rules mention, and another that it lies in. */
interface Nesting {
  inner: string;
  outer: string;
  /** The enforced claims on `outer`, which so hold for `inner`. */
  claims: Claim[];
}

export function findNestings(claims: Claim[]): Nesting[] {
  const { paths, on, index } = atOnce(byPath(claims));
  return paths.flatMap((inner) =>
    index
      .covering(inner)
      .filter((outer) => outer !== inner)
      .map((outer) => ({ inner, outer, claims: on(outer).filter((it) => it.constraint) })),
  );
}

/** Without `judge`, a command meets only a rule that spells it the same. */
export async function findClashes(all: Claim[], judge?: Judge): Promise<Clash[]> {
  // A restriction that holds only in some places leaves a permission the others.
  const claims = all.filter((it) => !it.constraint || !isScoped(it.constraint) || isPermission(it));
  return [...(await inSlices(pathClashes(claims))), ...(await commandClashes(claims, judge))];
}

/** Whether it denies, or holds for a person, every deletion or call that it covers. */
export function bars({ predicate }: Claim): boolean {
  return BARS.includes(predicate);
}

export function isPermission({ predicate }: Claim): boolean {
  return predicate === "allows" || predicate === "invites";
}

function* pathClashes(claims: Claim[]): Steps<Clash[]> {
  const { on, index } = yield* byPath(claims);
  const around = ({ target }: Claim): Claim[] => index.covering(target.name).flatMap(on);
  const curbs = (it: Claim): boolean => CURBS.includes(it.predicate);

  return yield* flatEach(claims.filter(isOnPath), (claim): Clash[] => {
    if (isPermission(claim)) {
      const all = around(claim);
      const bar = BARS.flatMap((name) => all.filter((it) => it.predicate === name))[0];
      if (bar) return [{ outcome: "overridden", permission: claim, restriction: bar }];
      // Those on the very same path are found from their own side, below.
      const wider = all.filter((it) => curbs(it) && it.target.name !== claim.target.name);
      return wider.map((restriction) => ({ outcome: "exception", permission: claim, restriction }));
    }
    if (!bars(claim) && !curbs(claim)) return [];
    const permissions = around(claim).filter((it) => isPermission(it) && !around(it).some(bars));
    return permissions.map((permission) => ({
      outcome: "exception",
      permission,
      restriction: claim,
    }));
  });
}

async function commandClashes(claims: Claim[], judge?: Judge): Promise<Clash[]> {
  const enforced = groupBy(
    claims.filter((it) => it.constraint),
    placeOf,
  );
  const commands = claims.filter(({ target }) => target.type === "command");
  const restrictions = commands.filter(bars);
  const bySpelling = groupBy(restrictions, ({ target }) => target.name);
  const meeting = async ({ target }: Claim): Promise<Claim[]> => {
    if (!judge) return bySpelling.get(target.name) ?? [];
    const rulings = await judge(target.name);
    const denialsFirst = rulings.toSorted(
      (a, b) => +(b.verdict === "deny") - +(a.verdict === "deny"),
    );
    return denialsFirst.flatMap(
      (ruling) =>
        enforced.get(placeOf(ruling))?.find((it) => verdictOf(it) === ruling.verdict) ?? [],
    );
  };

  const clashes: Clash[] = [];
  /** Those that name many commands, of which a restriction can take out some. */
  const wide = new Set<Claim>();
  for (const permission of commands.filter(isPermission)) {
    const isWide = hasGlob(permission.target.name);
    const restriction = (await meeting(permission)).find(
      (it) => !isPermission(it) && (!isWide || it.target.type === "command"),
    );
    if (restriction) clashes.push({ outcome: "overridden", permission, restriction });
    else if (isWide && permission.constraint) wide.add(permission);
  }
  for (const restriction of wide.size > 0 ? restrictions : []) {
    const permission = (await meeting(restriction)).find((it) => wide.has(it));
    if (permission) clashes.push({ outcome: "exception", permission, restriction });
  }
  return clashes;
}

function verdictOf({ predicate }: Claim): Ruling["verdict"] {
  if (predicate === "allows") return "allow";
  return predicate.startsWith("confirms") ? "ask" : "deny";
}

function isOnPath({ target }: Claim): boolean {
  return target.type === "path";
}

/** `on` gives the first claim of each kind, so that a rule repeated many times costs no more. */
function* byPath(
  claims: Claim[],
): Steps<{ paths: string[]; on(path: string): Claim[]; index: PathIndex }> {
  const firsts = new Map<string, Claim[]>();
  for (const [path, all] of groupBy(claims.filter(isOnPath), ({ target }) => target.name)) {
    const kinds = groupBy(all, (it) => it.constraint?.kind ?? it.predicate);
    firsts.set(
      path,
      [...kinds.values()].flatMap((it) => it[0] ?? []),
    );
    yield;
  }
  const paths = [...firsts.keys()];
  const index = new PathIndex();
  yield* each(paths, (path) => index.add(path));
  return { paths, on: (path) => firsts.get(path) ?? [], index };
}
