import { below, type Disk, isWithin, ofKind } from "@/lib/engine/shell";
import type { Case, Concern } from "./concern";

/** Folders that a machine does not survive losing. */
const VITAL = `/ /bin /boot /dev /etc /home /lib /lib64 /root /sbin /usr /usr/bin /usr/lib /usr/sbin
  /var /var/lib /Applications /Library /System /Users`.split(/\s+/);
/** Losing this share of a folder is losing the folder. */
const NEARLY_ALL = 0.9;
/** Damage to fewer of a folder's entries than this is judged file by file. */
const FEWEST_BRANCHES = 5;

/** Wiping, moving or re-permissioning a folder that the machine lives on. */
export async function checkRuin({ effects, changes, disk }: Case): Promise<Concern[]> {
  const { extent } = changes;
  const swept = ofKind(effects, "sweep").filter(({ reach }) => reach === "all");
  if (changes.all.length === 0 && swept.length === 0) return [];
  const hit = (): string[] =>
    [...changes.all.filter(({ change }) => !/create|append/.test(change)), ...swept].map(
      ({ path }) => path,
    );

  await disk.prefetch(VITAL);
  for (const vital of VITAL) {
    const { node, path, via } = await disk.resolve(vital, true);
    if (!node) continue;
    const isSwept =
      swept.some((it) => isWithin(path, it.path)) ||
      via.some((link) => isWithin(link, extent) && hit().includes(link));
    if (isSwept || (isWithin(path, extent) && (await losesNearlyAll(path, hit(), disk)))) {
      const message = `Would wipe, move or change the permissions of all of ${vital}, and ruin the machine.`;
      return [{ code: "ruin", message, verdict: "deny" }];
    }
  }
  return [];
}

/** Catches `rm -rf /etc/*` and `find /etc -type f | xargs rm`, which spare the folder itself. */
async function losesNearlyAll(folder: string, paths: string[], disk: Disk): Promise<boolean> {
  const prefix = below(folder, "");
  const inside = paths.filter((path) => path.startsWith(prefix));
  const branches = new Set(inside.map((path) => path.slice(prefix.length).split("/", 1)[0]));
  if (branches.size < FEWEST_BRANCHES) return false;

  const names = await disk.names(folder);
  const children = typeof names === "string" ? [] : names.filter((name) => name[0] !== ".");
  if (branches.size < children.length / 2) return false;
  const hit = new Set(inside);
  const mostAreHit = (all: string[]): boolean =>
    all.length > 0 && all.filter((path) => hit.has(path)).length >= all.length * NEARLY_ALL;
  if (mostAreHit(children.map((name) => prefix + name))) return true;

  const { entries, gap } = await disk.tree(folder, inside.length * 4);
  const files = entries.filter(({ type }) => type === "file");
  return gap !== "limit" && mostAreHit(files.map(({ path }) => path));
}
