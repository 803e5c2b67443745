// Works out which of a team's environments an effect is in.
import { onceEach } from "@/lib/base";
import type { Constraint, Environment } from "@/lib/engine/rules";
import {
  type Destination,
  destinationsOf,
  type Disk,
  type Effect,
  type Invocation,
  LOCALHOST,
  nameOf,
  ofKind,
  targetsOf,
  textMatcher,
  thingsOf,
} from "@/lib/engine/shell";
import type { Policy } from "./policy";
import { Region } from "./region";

export interface Placement {
  /** The environments that it is in. */
  sure: string[];
  /** Those that it may also be in, as its namespace, database or region is not known. */
  maybe: string[];
  /** It acts somewhere else than on this machine, and no environment is known to hold that. */
  isUnplaced: boolean;
  /** It meets the restrictions of where it runs, but what it changes is elsewhere, as with a push. */
  reachesOut?: boolean;
}

type Selector = {
  environment: string;
  kind: Destination["kind"];
  matches(name: string): boolean;
  hasPart: boolean;
  whole: RegExp;
};

/** An IP address may be that of any server. */
const ADDRESS = /^(\d+(\.\d+){3}|\[?[\da-f]*:[\da-f]*:[\da-f:]*\]?)$/i;
/** These use the network to fetch, or to reach a repository. What they change is on the machine that they run on. */
const FETCHED = /^(package|image|branch|tag)$/;

const environmentsIn = onceEach((constraints: Constraint[]) =>
  constraints.filter((it) => it.kind === "environment"),
);

export class Environments {
  private readonly byCall = new Map<Invocation | undefined, Placement>();
  private online?: Set<Invocation | undefined>;
  private pushing?: Set<Invocation | undefined>;

  private constructor(
    private readonly selectors: Selector[],
    private readonly ownNames: string[],
    private readonly formerNames: string[],
    private readonly effects: Effect[],
  ) {}

  static async of(policy: Policy, effects: Effect[], disk: Disk): Promise<Environments> {
    const selectors: Selector[] = [];
    for (const rule of environmentsIn(policy.constraints)) {
      for (const place of rule.places) selectors.push(await toSelector(rule, place, disk));
    }
    const ownNames = [LOCALHOST].concat(policy.hostNames?.map((it) => it.toLowerCase()) ?? []);
    return new Environments(selectors, ownNames, policy.formerNames ?? [], effects);
  }

  /** Whether the rules name any. */
  get areNamed(): boolean {
    return this.selectors.length > 0;
  }

  /** A restriction holds wherever the effect may be, so one that cannot be placed meets them all. */
  mayBeIn({ in: scope }: Constraint, { sure, maybe, isUnplaced }: Placement): boolean {
    if (!scope || isUnplaced) return true;
    // A version that waits for an admin can name an environment which is not yet in force.
    const isDefined = (name: string): boolean =>
      this.selectors.some((it) => it.environment === name);
    return scope.some((name) => sure.includes(name) || maybe.includes(name) || !isDefined(name));
  }

  /** A permission holds only where the effect is known to be in its environments and in no other. */
  isOnlyIn(
    { in: scope }: Pick<Constraint, "in">,
    { sure, maybe, isUnplaced, reachesOut }: Placement,
  ): boolean {
    if (!scope) return true;
    if (reachesOut) return false;
    return !isUnplaced && sure.length > 0 && [...sure, ...maybe].every((it) => scope.includes(it));
  }

  /** Whether a name of the call's target holds one of the words of `at`, or is not known. */
  mayBeAt({ at }: Constraint, call: Invocation | undefined): boolean {
    if (!at || this.goesUnsaid(call)) return true;
    const found = destinationsOf(call);
    const own = this.ownNames.concat(this.formerNames);
    return (found.length > 0 ? found.flatMap((it) => namesOf(it, own)) : own).some(
      (name) => name === null || ADDRESS.test(name) || at.some((word) => holdsWord(name, word)),
    );
  }

  /** With no environments to go by, a name such as `prod-eu` or `shop_prod` decides. */
  isProduction(effect: Effect): "yes" | "maybe" | "no" {
    if (this.areNamed) {
      const { sure, maybe, isUnplaced } = this.ofEffect(effect);
      if (sure.some(saysProduction)) return "yes";
      return isUnplaced || maybe.some(saysProduction) ? "maybe" : "no";
    }
    const found = "path" in effect ? [] : destinationsOf(effect.by);
    if (found.every(({ name }) => name === LOCALHOST) && this.ownNames.some(saysProduction))
      return "yes";
    const targets = effect.kind === "act" ? targetsOf(effect) : [];
    const isNamedSo =
      found.some((it) => namesOf(it, []).some(saysProduction)) ||
      targets.some(({ name }) => saysProduction(name));
    return isNamedSo ? "yes" : "no";
  }

  ofEffect(effect: Effect): Placement {
    if (!("path" in effect)) return this.ofCall(effect.by);
    return {
      ...this.locate([
        { kind: "host", name: LOCALHOST },
        { kind: "folder", name: effect.path },
      ]),
      isUnplaced: false,
    };
  }

  ofCall(call: Invocation | undefined): Placement {
    const placement = this.byCall.get(call) ?? this.place(call);
    this.byCall.set(call, placement);
    return placement;
  }

  private place(call: Invocation | undefined): Placement {
    if (this.goesUnsaid(call)) return { sure: [], maybe: [], isUnplaced: true };
    // Until a team names a remote, a push counts as made where git runs.
    if (call?.destinations?.[0]?.kind === "remote" && this.selectors.some(isRemote)) {
      const isUnplaced = call.destinations.some((it) => this.locate([it]).isUnplaced);
      return { ...this.locate(call.destinations), isUnplaced };
    }
    const destinations = destinationsOf(call);
    this.pushing ??= new Set(this.effects.filter((it) => it.reachesOut).map(({ by }) => by));
    const reachesOut = this.pushing.has(call);
    if (destinations.length > 0) return { ...this.locate(destinations), reachesOut };
    return { ...this.locate([{ kind: "host", name: LOCALHOST }]), isUnplaced: false, reachesOut };
  }

  /** Whether the call, or one around it, reaches over the network without saying where to. */
  private goesUnsaid(call: Invocation | undefined): boolean {
    if (!call) return false;
    this.online ??= new Set(ofKind(this.effects, "network").map(({ by }) => by));
    if (call.destinations || call.program === "git" || !this.online.has(call))
      return this.goesUnsaid(call.parent);
    const own = ofKind(this.effects, "act").filter(({ by }) => by === call);
    const onlyFetches =
      own.length > 0 && own.flatMap(thingsOf).every(({ kind }) => FETCHED.test(kind));
    return !onlyFetches || this.goesUnsaid(call.parent);
  }

  private locate(destinations: Destination[]): Placement {
    const [sure, maybe] = [new Set<string>(), new Set<string>()];
    for (const { kind, name, part } of destinations) {
      const names =
        name === null ? [] : kind === "host" && name === LOCALHOST ? this.ownNames : [name];
      const ofKind = this.selectors.filter((it) => it.kind === kind);
      const matching = (spell: (name: string) => string): Selector[] =>
        ofKind.filter((it) => names.some((one) => it.matches(spell(one))));
      // `shared/test` takes one namespace out of the environment that holds `shared`.
      const byPart = part ? matching((it) => `${it}/${part}`).filter(({ hasPart }) => hasPart) : [];
      for (const it of byPart.length > 0 ? byPart : matching(String)) sure.add(it.environment);
      for (const former of names === this.ownNames ? this.formerNames : [])
        for (const it of ofKind) if (it.whole.test(former)) maybe.add(it.environment);
      if (part !== null) continue;
      for (const it of ofKind)
        if (it.hasPart && names.some((one) => it.whole.test(one))) maybe.add(it.environment);
    }
    const isUnplaced = sure.size === 0 || destinations.some(({ name }) => name === null);
    return { sure: [...sure], maybe: [...maybe], isUnplaced };
  }
}

function isRemote({ kind }: Selector): boolean {
  return kind === "remote";
}

/** The names that may say what a destination is for, with null for one that is not known. */
function namesOf({ kind, name, part }: Destination, ownNames: string[]): (string | null)[] {
  const names = name === LOCALHOST ? ownNames : [name && kind === "folder" ? nameOf(name) : name];
  return [...names, part ?? ""];
}

function saysProduction(name: string | null): boolean {
  if (!name || !/prod/i.test(name)) return false;
  return holdsWord(name, "prod") || holdsWord(name, "production");
}

/** `prod` is in `prod-eu` and `shop_prod`, but not in `products` or `pre-prod`. */
function holdsWord(name: string, word: string): boolean {
  const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[\W_]+/g, " ")} `;
  return spaced(name)
    .replace(/ (pre|non) /g, " $1")
    .includes(spaced(word));
}

async function toSelector(
  { name: environment }: Environment,
  { kind, pattern }: Environment["places"][number],
  disk: Disk,
): Promise<Selector> {
  const region = kind === "folder" ? await Region.withoutAliases(disk, pattern) : undefined;
  const matcher = textMatcher(pattern);
  const matches = (name: string): boolean => region?.spells(name) ?? matcher.test(name);
  const hasPart = !region && pattern.includes("/");
  return {
    environment,
    kind,
    matches,
    hasPart,
    // A branch may hold slashes, and so may a context.
    whole: textMatcher(pattern.replace(kind === "remote" ? /\/.*/ : /\/[^/]*$/, "")),
  };
}
