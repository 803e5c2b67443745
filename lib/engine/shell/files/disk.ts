import type { Absence, Entry, HostFacts, Tree } from "../facts";
import { LIMITS } from "../limits";
import { below, parentOf } from "../paths";
import { mountsIn, type Mounts } from "./mounts";
import { Overlay, type Node } from "./overlay";

/** Where a path leads. */
export interface Place {
  /** With links resolved, as far as they can be seen. */
  path: string;
  node?: Node;
  /** Why there is no node. `orphan` means that the folder it would be in is missing too. */
  absence?: Absence | "orphan";
  /** The links passed on the way. */
  via: string[];
  /** The way depends on the process that asks, or on a change that may not happen. */
  unsure?: boolean;
}

const MAX_LINKS = 40;
/** A script that is too long to be allowed may still break a rule. */
const MAX_TEXT_BYTES = LIMITS.characters.most * 10;
/** These lead somewhere else for each process, so Belay's own view of them says nothing. */
const PER_PROCESS = /^\/(proc\/(self|thread-self)|dev\/(fd|stdin|stdout|stderr))$/;

/** The disk as one check sees it: the host's facts, cached, under the command's own changes. */
export class Disk {
  private entries = new Map<string, Entry | Absence>();
  private listings = new Map<string, string[] | Absence>();
  /** The links that paths have led through so far. All views of one host share it. */
  passedLinks = new Map<string, Entry>();
  private rootView?: Disk;
  private mountTable?: Promise<Mounts>;
  private listed?: {
    cwd: string;
    entries: Entry[];
    realPath(word: string): string;
    version: number;
  };

  /** Files that `isPrivate` picks out are never opened, so that no answer can quote them. */
  constructor(
    readonly facts: HostFacts,
    readonly isPrivate: (path: string, file?: Entry) => Promise<boolean> = async () => false,
    readonly overlay: Overlay = new Overlay(),
    readonly isRootView: boolean = false,
  ) {}

  /** The same disk without the command's changes. What the host has said is not asked again. */
  afresh(overlay: Overlay = new Overlay(), isPrivate: Disk["isPrivate"] = this.isPrivate): Disk {
    const disk = new Disk(this.facts, isPrivate, overlay, this.isRootView);
    disk.entries = this.entries;
    disk.listings = this.listings;
    disk.passedLinks = this.passedLinks;
    disk.rootView = this.rootView?.afresh(overlay, isPrivate);
    return disk;
  }

  /** The same disk, with the same changes, seen with as much privilege as the host gives. */
  asRoot(): Disk {
    const { root } = this.facts;
    if (!root) return this;
    this.rootView ??= new Disk(root, this.isPrivate, this.overlay, true);
    this.rootView.passedLinks = this.passedLinks;
    return this.rootView;
  }

  mounts(): Promise<Mounts> {
    const table = async (): Promise<string | undefined> =>
      this.facts.mountTable ? this.facts.mountTable() : "";
    return (this.mountTable ??= table().then(mountsIn));
  }

  /** Resolves an absolute path as the kernel would. `follow` is about its last part. */
  async resolve(path: string, follow: boolean): Promise<Place> {
    const pending = path.split("/").reverse();
    const via: string[] = [];
    let unsure = false;
    let current = "/";
    while (pending.length > 0) {
      const name = pending.pop() ?? "";
      if (name === "" || name === ".") continue;
      const next = name === ".." ? parentOf(current) : below(current, name);
      const stop = (absence: Place["absence"]): Place => {
        return { path: finishBlindly(next, pending), absence, via, unsure };
      };
      if (PER_PROCESS.test(next)) return { ...stop("hidden"), unsure: true };

      const node = this.known(next) ?? (await this.node(next));
      const goesOn = pending.length > 0;
      if ((goesOn || follow) && this.overlay.shaky.has(next)) unsure = true;
      if (node === "hidden") return stop("hidden");
      if (node === "missing") return stop(pending.some(Boolean) ? "orphan" : "missing");
      if (node.type === "link" && (goesOn || follow)) {
        if (via.push(node.path) > MAX_LINKS) return stop("orphan");
        if (!node.fresh && !node.origin) this.passedLinks.set(node.path, node);
        pending.push(...(node.target ?? "").split("/").reverse());
        if (node.target?.startsWith("/")) current = "/";
      } else if (goesOn && node.type !== "folder") {
        return stop("orphan");
      } else {
        current = node.path;
      }
    }
    const node = this.known(current) ?? (await this.node(current));
    if (typeof node === "string") return { path: current, absence: node, via, unsure };
    return { path: current, node, via, unsure };
  }

  /** Asks the host about many absolute paths at once, so that resolving them asks no more. */
  async prefetch(paths: string[]): Promise<void> {
    const parents = new Map<string, string>();
    const wanted: string[] = [];
    for (const path of paths) {
      const parent = parentOf(path);
      const real = parents.get(parent) ?? (await this.resolve(parent, true)).path;
      parents.set(parent, real);
      wanted.push(below(real, path.slice(path.lastIndexOf("/") + 1)));
    }
    await this.fetch(wanted.filter((path) => !this.entries.has(path)));
  }

  /** Keeps what a listing has just said about the words that it printed. */
  remember(cwd: string, entries: Entry[], realPath: (word: string) => string): void {
    this.listed = { cwd, entries, realPath, version: this.overlay.version };
  }

  /** The files that the leading words name, for as long as they follow the latest listing. Works once. */
  recall(cwd: string, words: string[]): Entry[] {
    const { listed } = this;
    const files: Entry[] = [];
    if (listed?.cwd !== cwd || listed.version !== this.overlay.version) return files;
    this.listed = undefined;
    let index = 0;
    for (const word of words) {
      let entry = listed.entries[index++];
      while (entry && entry.path !== word) entry = listed.entries[index++];
      if (!entry || entry.type === "folder") break;
      entry.path = listed.realPath(entry.path);
      files.push(entry);
    }
    return files;
  }

  /** The names in a folder, given by its real path. */
  async names(folder: string): Promise<string[] | Absence> {
    let onHost = this.overlay.nodes.has(folder) ? [] : this.listings.get(folder);
    if (onHost === undefined) {
      [onHost = "hidden"] = await this.facts.names([folder]);
      this.listings.set(folder, onHost);
    }
    if (typeof onHost === "string" || !this.overlay.touches(folder)) return onHost;
    const all = new Set([...onHost, ...this.overlay.namesAddedTo(folder)]);
    return [...all].filter((name) => this.overlay.nodes.get(below(folder, name)) !== null);
  }

  /** Everything below a folder, given by its real path. */
  async tree(folder: string, maxEntries: number): Promise<Tree & { entries: Node[] }> {
    const { nodes } = this.overlay;
    const onHost = nodes.has(folder) ? { entries: [] } : await this.facts.walk(folder, maxEntries);
    if (!this.overlay.touches(folder)) return onHost;

    const entries: Node[] = onHost.entries.filter(({ path }) => !nodes.has(path));
    const prefix = below(folder, "");
    for (const [path, node] of nodes) if (node && path.startsWith(prefix)) entries.push(node);
    return { ...onHost, entries: entries.sort((a, b) => a.path.length - b.path.length) };
  }

  /** A file's text, unless it is private or the command changes it first. */
  async text({ path, node, unsure }: Place): Promise<string | undefined> {
    if (node?.type !== "file" || unsure || this.overlay.touches(path)) return undefined;
    return (await this.isPrivate(path, node))
      ? undefined
      : this.facts.readText(path, MAX_TEXT_BYTES);
  }

  private known(path: string): Node | Absence | undefined {
    const { nodes } = this.overlay;
    if (nodes.has(path)) return nodes.get(path) ?? "missing";
    // A folder that the command made holds only what the command put there.
    return nodes.size > 0 && nodes.has(parentOf(path)) ? "missing" : this.entries.get(path);
  }

  private async node(path: string): Promise<Node | Absence> {
    const found = (await this.facts.stat([path]))[0] ?? "hidden";
    this.entries.set(path, found);
    return found;
  }

  private async fetch(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const found = await this.facts.stat(paths);
    paths.forEach((path, index) => this.entries.set(path, found[index] ?? "hidden"));
  }
}

function finishBlindly(start: string, reversedNames: string[]): string {
  return reversedNames.reduceRight((path, name) => {
    if (name === "" || name === ".") return path;
    return name === ".." ? parentOf(path) : below(path, name);
  }, start);
}
