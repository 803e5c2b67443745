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
  /** Null marks what is gone. */
  readonly nodes = new Map<string, Node | null>();
  /** Paths whose fate is open: the change may not happen, or a link was replaced. */
  readonly shaky = new Set<string>();
  /** Folders whose names are open. */
  readonly shakyFolders = new Set<string>();
  /** Changed paths and the folders above them. */
  readonly removedAt = new Set<string>();
  readonly alteredAt = new Set<string>();
  private readonly added = new Map<string, Set<string>>();

  put(node: Node, certain: boolean): void {
    const parent = parentOf(node.path);
    this.nodes.set(node.path, node);
    this.added.set(parent, (this.added.get(parent) ?? new Set()).add(nameOf(node.path)));
    this.alter(node.path);
    if (!certain && node.type === "link") this.shaky.add(node.path);
  }

  remove(node: Node, certain: boolean): void {
    if (certain) this.nodes.set(node.path, null);
    else this.shakyFolders.add(parentOf(node.path));
    if (node.type === "link") this.shaky.add(node.path);
    markUpwards(this.removedAt, node.path);
  }

  alter(path: string): void {
    markUpwards(this.alteredAt, path);
  }

  touches(path: string): boolean {
    return this.alteredAt.has(path) || this.removedAt.has(path);
  }

  namesAddedTo(folder: string): Iterable<string> {
    return this.added.get(folder) ?? [];
  }
}

function markUpwards(marks: Set<string>, path: string): void {
  for (let at = path; !marks.has(at); at = parentOf(at)) marks.add(at);
}
