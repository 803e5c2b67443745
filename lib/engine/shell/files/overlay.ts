import type { Entry } from "../facts";
import { nameOf, parentOf } from "../paths";

/** An entry as it will be at some point of the command. */
export interface Node extends Entry {
  /** Made by the command itself. */
  fresh?: boolean;
  /** Where it is today, if the command has moved it. */
  origin?: string;
}

/** The changes that earlier parts of the command make, laid over the real disk. */
export class Overlay {
  /** Goes up with every change. */
  version = 0;
  /** Changed paths and the folders above them. */
  readonly alteredAt = new Set<string>();
  private readonly added = new Map<string, Set<string>>();
  private readonly index = {
    nodes: new Map<string, Node | null>(),
    shaky: new Set<string>(),
    shakyFolders: new Set<string>(),
    removedAt: new Set<string>(),
  };
  /** Most commands end with their deletion, so removals are indexed only once something asks. */
  private unindexed: Node[] = [];

  /** Null marks what is gone. */
  get nodes(): ReadonlyMap<string, Node | null> {
    return this.indexed().nodes;
  }

  /** Paths whose fate is open: the change may not happen, or a link was replaced. */
  get shaky(): Set<string> {
    return this.indexed().shaky;
  }

  /** Folders whose names are open. */
  get shakyFolders(): ReadonlySet<string> {
    return this.indexed().shakyFolders;
  }

  /** Removed paths and the folders above them. */
  get removedAt(): ReadonlySet<string> {
    return this.indexed().removedAt;
  }

  put(node: Node, certain: boolean): void {
    const parent = parentOf(node.path);
    this.indexed().nodes.set(node.path, node);
    this.added.set(parent, (this.added.get(parent) ?? new Set()).add(nameOf(node.path)));
    this.alter(node.path);
    if (!certain && node.type === "link") this.shaky.add(node.path);
  }

  remove(node: Node, certain: boolean): void {
    this.version += 1;
    if (certain) {
      this.unindexed.push(node);
    } else {
      this.index.shakyFolders.add(parentOf(node.path));
      this.markRemoved(node);
    }
  }

  alter(path: string): void {
    this.version += 1;
    markUpwards(this.alteredAt, path);
  }

  touches(path: string): boolean {
    return this.alteredAt.has(path) || this.removedAt.has(path);
  }

  namesAddedTo(folder: string): Iterable<string> {
    return this.added.get(folder) ?? [];
  }

  private indexed(): Overlay["index"] {
    if (this.unindexed.length === 0) return this.index;
    for (const node of this.unindexed) {
      this.index.nodes.set(node.path, null);
      this.markRemoved(node);
    }
    this.unindexed = [];
    return this.index;
  }

  private markRemoved({ type, path }: Node): void {
    if (type === "link") this.index.shaky.add(path);
    markUpwards(this.index.removedAt, path);
  }
}

function markUpwards(marks: Set<string>, path: string): void {
  for (let at = path; !marks.has(at); at = parentOf(at)) marks.add(at);
}
