import type { HostFacts } from "@/lib/engine/shell";

/** Following this many files keeps a thread busy for up to a tenth of a second. */
export const FEW_FILES = 10_000;
/** A listing's output is counted as one file for this many characters. */
const CHARACTERS_PER_FILE = 50;

/**
 * What `work` finds, or undefined as soon as its looks at the host have met more than a few files.
 * That look is then never answered, so `work` stops where it is. It must hold nothing to release.
 */
export function withFewFiles<Result>(
  facts: HostFacts,
  work: (facts: HostFacts) => Promise<Result>,
): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    let left = FEW_FILES;
    async function count(files: number): Promise<void> {
      left -= files;
      if (left < 0) await new Promise(() => resolve(undefined));
    }

    const counting = (host: HostFacts): HostFacts => ({
      ...host,
      root: host.root && counting(host.root),
      stat: (paths) => count(paths.length).then(() => host.stat(paths)),
      async names(folders) {
        const found = await host.names(folders);
        for (const names of found) await count(Array.isArray(names) ? names.length : 0);
        return found;
      },
      async walk(folder, maxEntries) {
        const tree = await host.walk(folder, Math.min(maxEntries, FEW_FILES + 1));
        // A host may also cut a shorter listing by its bytes, which must not pass for the whole.
        const characters = tree.entries.reduce(
          (sum, it) => sum + (it.path + (it.target ?? "")).length,
          0,
        );
        await count(Math.max(tree.entries.length, tree.gap ? characters / CHARACTERS_PER_FILE : 0));
        return tree;
      },
      async list({ onOutput, ...listing }) {
        const take = (piece: string): boolean =>
          (left -= piece.length / CHARACTERS_PER_FILE) >= 0 && onOutput?.(piece) === true;
        const result = await host.list({ ...listing, onOutput: onOutput && take });
        await count(result.output.length / CHARACTERS_PER_FILE);
        return result;
      },
    });
    work(counting(facts)).then(resolve, reject);
  });
}
