import type { HostFacts } from "./facts";
import { HOLE } from "./holes";
import type { Syntax } from "./parse";

/** Set by bash itself, to values that cannot be known beforehand. */
const DYNAMIC =
  /^(BASH\w*|S?RANDOM|SECONDS|EPOCH\w+|LINENO|E?UID|PPID|GROUPS|HOSTNAME|(HOST|OS|MACH)TYPE|SHELL(OPTS)?|SHLVL|FUNCNAME|PIPESTATUS|DIRSTACK|OPT(IND|ERR)|PS4|TERM|PATH|[$!?_-])$/;

/** What one shell knows at one point: its folder, variables, functions and options. */
export class Scope {
  /** A plain variable is an array of one. `@` holds the arguments. Null means unset. */
  private variables = new Map<string, readonly string[] | null>();
  private exported = new Set<string>();
  /** Those that were given a list of values. zsh expands them differently. */
  private arrays = new Set<string>();
  /** Null where the definition depends on the way taken. */
  functions = new Map<string, Syntax.Function | null>();
  options = new Set<string>();

  /** `inherited` is undefined where the environment is not known, as under sudo. */
  constructor(
    public cwd: string,
    private inherited: HostFacts["env"] | undefined,
    private isPartial: boolean = false,
  ) {}

  get(name: string): readonly string[] | undefined {
    if (this.variables.has(name)) return this.variables.get(name) ?? undefined;
    if (name === "PWD") return [this.cwd];
    if (name === "IFS") return [" \t\n"];
    if (name === "@") return [];
    if (!this.inherited) return [HOLE];
    const value = this.inherited[name];
    if (typeof value === "string" && name !== "_") return [value];
    const isUnlisted = this.isPartial && !Object.hasOwn(this.inherited, name);
    return isUnlisted || DYNAMIC.test(name) ? [HOLE] : undefined;
  }

  set(name: string, values: readonly string[] | null): void {
    this.variables.set(name, values);
  }

  markArray(name: string): void {
    this.arrays = new Set(this.arrays).add(name);
  }

  isArray(name: string): boolean {
    return this.arrays.has(name);
  }

  /** Whether the command itself has set the variable. */
  isAssigned(name: string): boolean {
    return this.variables.has(name);
  }

  /** Adds to the environment that the shell starts with. */
  inherit(name: string, value: string): void {
    this.inherited = { ...this.inherited, [name]: value };
  }

  /** Gives a variable back the state that it has in `earlier`. */
  restore(name: string, earlier: Scope): void {
    const values = earlier.variables.get(name);
    if (values === undefined) this.variables.delete(name);
    else this.set(name, values);
    if (!earlier.exported.has(name)) this.exported.delete(name);
  }

  export(name: string): void {
    this.exported.add(name);
  }

  isExported(name: string): boolean {
    return this.exported.has(name) || this.isInherited(name);
  }

  isInherited(name: string): boolean {
    return typeof this.inherited?.[name] === "string";
  }

  /** What the command itself has put in the environment of the programs that it runs. */
  ownEnvironment(): Record<string, string> {
    const own = [...this.variables].filter(([name]) => this.isExported(name));
    return Object.fromEntries(own.map(([name, values]) => [name, values?.[0] ?? ""]));
  }

  fork(): Scope {
    const copy = new Scope(this.cwd, this.inherited, this.isPartial);
    this.variables.forEach((values, name) => copy.variables.set(name, values));
    this.exported.forEach((name) => copy.exported.add(name));
    copy.arrays = this.arrays;
    this.functions.forEach((node, name) => copy.functions.set(name, node));
    this.options.forEach((name) => copy.options.add(name));
    return copy;
  }

  /** The scope of a program that this shell starts. */
  child(): Scope {
    const child = new Scope(this.cwd, this.inherited, this.isPartial);
    for (const [name, values] of this.variables) {
      if (!this.isExported(name) || name === "IFS") continue;
      child.set(name, values);
      child.export(name);
    }
    return child;
  }

  /** What is still known after either of two ways. */
  merge(other: Scope): Scope {
    if (other === this) return this;
    const merged = this.fork();
    if (other.cwd !== this.cwd) merged.cwd = HOLE;
    for (const name of [...this.variables.keys(), ...other.variables.keys()]) {
      if (!sameValues(this.get(name), other.get(name))) merged.set(name, [HOLE]);
    }
    for (const name of [...this.functions.keys(), ...other.functions.keys()]) {
      if (this.functions.get(name) !== other.functions.get(name)) merged.functions.set(name, null);
    }
    for (const name of other.arrays) merged.markArray(name);
    for (const name of other.exported) {
      if (!this.exported.has(name)) merged.set(name, [HOLE]);
      merged.export(name);
    }
    for (const name of this.exported) if (!other.exported.has(name)) merged.set(name, [HOLE]);
    for (const option of [...this.options, ...other.options]) {
      if (this.options.has(option) !== other.options.has(option)) merged.options.add("unsure");
    }
    return merged;
  }

  equals(other: Scope): boolean {
    const names = [...this.variables.keys(), ...other.variables.keys()];
    const sameVariables = names.every((name) => sameValues(this.get(name), other.get(name)));
    return sameVariables && this.cwd === other.cwd && this.options.size === other.options.size;
  }
}

export function mergeAll(scopes: (Scope | undefined)[]): Scope | undefined {
  return scopes.reduce((all, next) => (all && next ? all.merge(next) : (all ?? next)), undefined);
}

function sameValues(a: readonly string[] | undefined, b: readonly string[] | undefined): boolean {
  return a === b || (a?.length === b?.length && !!a?.every((value, i) => value === b?.[i]));
}
