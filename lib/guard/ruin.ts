import { ofKind } from "@/lib/shell/effects";
import { below, isWithin } from "@/lib/shell/paths";
import type { Case, Finding } from "./finding";

/** Folders that a machine does not survive losing. */
const VITAL = `/ /bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /srv /usr /usr/bin /usr/lib
  /usr/sbin /var /var/lib /Applications /Library /System /Users`.split(/\s+/);
/** Losing this share of a folder is losing the folder. */
const NEARLY_ALL = 0.9;
/** A folder that holds less is not what its name suggests, and its few files are judged as such. */
const FEWEST_ENTRIES = 5;

/** Wiping, moving or re-permissioning a folder that the machine lives on. */
export async function checkRuin({ effects, disk }: Case): Promise<Finding[]> {
  const harms = ofKind(effects, "change").filter(({ change }) => !/create|append/.test(change));
  const swept = ofKind(effects, "sweep").filter(({ reach }) => reach === "all");
  if (harms.length === 0 && swept.length === 0) return [];
  const hit = new Set([...harms, ...swept].map(({ path }) => path));

  await disk.prefetch(VITAL);
  for (const vital of VITAL) {
    const { node, path, via } = await disk.resolve(vital, true);
    if (!node) continue;
    const isSwept = swept.some((it) => isWithin(path, it.path)) || via.some((it) => hit.has(it));
    if (isSwept || (await losesNearlyAll(path))) {
      const message = `Would wipe, move or change the permissions of all of ${vital}, which would ruin the machine.`;
      return [{ message, verdict: "deny", factor: "ruin" }];
    }
  }
  return [];

  async function losesNearlyAll(folder: string): Promise<boolean> {
    const lost = [...hit].filter((path) => isWithin(path, folder)).length;
    if (lost < FEWEST_ENTRIES) return false;
    const names = await disk.names(folder);
    const children = typeof names === "string" ? [] : names.filter((name) => name[0] !== ".");
    const taken = children.filter((name) => hit.has(below(folder, name))).length;
    if (taken >= Math.max(FEWEST_ENTRIES, children.length * NEARLY_ALL)) return true;

    const branches = new Set(
      [...hit]
        .filter((it) => isWithin(it, folder))
        .map((it) => it.slice(below(folder, "").length).split("/")[0]),
    );
    if (branches.size < Math.max(FEWEST_ENTRIES, children.length / 2)) return false;
    const { entries, gap } = await disk.tree(folder, lost * 4);
    const files = entries.filter(({ type }) => type === "file");
    return (
      gap !== "limit" &&
      files.filter(({ path }) => hit.has(path)).length >= files.length * NEARLY_ALL
    );
  }
}
