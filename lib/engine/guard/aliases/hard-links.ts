import { groupBy } from "@/lib/base";
import { type Entry, escapeGlob, type Trace } from "@/lib/engine/shell";
import { Region } from "../region";
import type { Scene } from "../scene";
import { searchForExits } from "./exits";
import { restrictedPath } from "./search";

/**
 * Writing to a file, or changing its mode, does so under each of its names. This adds that change
 * for the names that a rule is about. No permission covers names that the command does not mention.
 */
export async function addOtherNames(
  { effects, sharedChanges }: Pick<Trace, "effects" | "sharedChanges">,
  scene: Scene,
): Promise<void> {
  const byInode = groupBy(sharedChanges, ({ node }) => node.inode);
  const partlyNamed = [...byInode.values()].flatMap((changes) => {
    const names = new Set(changes.map(({ node }) => node.origin ?? node.path));
    return changes.filter(({ node }) => names.size < node.hardLinks);
  });
  const [first] = partlyNamed;
  if (!first) return;
  const why = `${first.node.path} has other names (hard links) that change too.`;
  effects.push({ kind: "unknown", why, unseen: true, by: first.effect.by });

  const mounts = await scene.disk.mounts();
  const restricted = groupBy(await restrictedFiles(scene), ({ inode }) => inode);
  for (const { effect, node } of partlyNamed) {
    for (const file of restricted.get(node.inode) ?? []) {
      const isSame = mounts.deviceOf(file.path) === mounts.deviceOf(node.path);
      if (isSame && file.path !== effect.file?.path)
        effects.push({ ...effect, path: file.path, file });
    }
  }
}

/** As far as they can be listed. The command waits for a person in any case. */
async function restrictedFiles({ policy, disk, bounds }: Scene): Promise<Entry[]> {
  const ruled = policy.constraints.flatMap((rule) => restrictedPath(rule) ?? []);
  const own = [...policy.ruleFiles, ...(await bounds()).dataPlaces].map(escapeGlob);
  const found = new Map<string, Entry>();
  for (const path of new Set([...ruled, ...own])) {
    if (ruled.includes(path)) await searchForExits(disk, path);
    const { files } = await (await Region.of(disk, path)).files();
    for (const file of files) found.set(file.path, file);
  }
  return [...found.values()];
}
