import { groupBy } from "@/lib/base";
import { below, isWithin } from "../paths";

interface Mount {
  id: string;
  parent: string;
  device: string;
  /** The folder of the device that it shows. */
  root: string;
  point: string;
  /** Of the file system, such as `ext4`. */
  type: string;
  isReadOnly: boolean;
}

/** A machine's mounts. With a bind mount, two paths show the same folder of one device. */
export class Mounts {
  /** False if the table could not be read, so that there may be names that Belay does not know. */
  readonly isKnown: boolean;
  private readonly children: Map<string, Mount[]>;
  /** Those whose device is mounted more than once. */
  private readonly shared: Mount[];
  /** For each of those, every name of the folder that it shows. */
  private namesAtPoints?: string[][];

  /** `table` is in the format of `/proc/self/mountinfo`. */
  constructor(table: string | undefined) {
    this.isKnown = table !== undefined;
    const all = (table ?? "").split("\n").filter(Boolean).map(parseLine);
    const ids = new Set(all.map(({ id }) => id));
    this.children = groupBy(all, ({ id, parent }) =>
      ids.has(parent) && parent !== id ? parent : "",
    );
    const devices = [...groupBy(all, ({ device }) => device).values()];
    this.shared = devices.filter(({ length }) => length > 1).flat();
  }

  deviceOf(path: string): string | undefined {
    return this.mountAt(path)?.device;
  }

  /** Where the mount that holds the path is attached. */
  pointOf(path: string): string {
    return this.mountAt(path)?.point ?? "/";
  }

  /** The other paths at which the same file or folder shows. */
  otherNames(path: string): string[] {
    const own = this.shared.length > 0 ? this.mountAt(path) : undefined;
    if (!own) return [];
    const onDevice = moved(path, own.point, own.root);
    return this.shared.flatMap((it) => {
      if (it === own || it.device !== own.device || !isWithin(onDevice, it.root)) return [];
      const name = moved(onDevice, it.root, it.point);
      // Another mount may lie over it.
      return this.mountAt(name) === it ? name : [];
    });
  }

  /** The other places that show the folder, or show something in it. */
  mirrorsOf(folder: string): string[] {
    this.namesAtPoints ??= this.shared
      .map(({ point }) => [point, ...this.otherNames(point)])
      .filter(({ length }) => length > 1);
    const inside = this.namesAtPoints.filter((names) => names.some((it) => isWithin(it, folder)));
    return [...new Set([...this.otherNames(folder), ...inside.flat()])];
  }

  /** Where something is mounted that no other mount hides. */
  visiblePoints(): string[] {
    const points = new Set([...this.children.values()].flat().map(({ point }) => point));
    return [...points].filter((it) => this.pointOf(it) === it);
  }

  mountAt(path: string): Mount | undefined {
    let found: Mount | undefined;
    for (;;) {
      // Of two mounts on one parent, the one nearer the top was made later and hides the other.
      const [next] = (this.children.get(found?.id ?? "") ?? [])
        .filter(({ point }) => isWithin(path, point))
        .sort((a, b) => a.point.length - b.point.length);
      if (!next) return found;
      found = next;
    }
  }
}

let latest: { table?: string; mounts: Mounts } | undefined;

/** The table is read for each check, but seldom changes, and may have thousands of lines. */
export function mountsIn(table: string | undefined): Mounts {
  if (!latest || latest.table !== table) latest = { table, mounts: new Mounts(table) };
  return latest.mounts;
}

function parseLine(line: string): Mount {
  const [id = "", parent = "", device = "", root = "", point = "", options = ""] = line.split(
    " ",
    6,
  );
  const [type = ""] = line.slice(line.indexOf(" - ") + 3).split(" ", 1);
  const isReadOnly = options.startsWith("ro");
  return { id, parent, device, root: unescaped(root), point: unescaped(point), type, isReadOnly };
}

/** The kernel writes a space as `\040`. */
function unescaped(field: string): string {
  return field.replace(/\\([0-7]{3})/g, (_, octal: string) =>
    String.fromCharCode(parseInt(octal, 8)),
  );
}

function moved(path: string, from: string, to: string): string {
  return path === from ? to : below(to, path.slice(below(from, "").length));
}
