import { sha256 } from "@/lib/base/digest";
import { isBelayError } from "@/lib/base/errors";
import type { RuleSources } from "@/lib/engine/rules";
import { readRuleSources } from "@/lib/platform/machines";

/** What is on disk, read but not compiled. The fingerprint differs whenever the rest does. */
export type OnDisk = { fingerprint: string } & (
  { sources: RuleSources; problem?: undefined } | { sources?: undefined; problem: string }
);

export async function readDisk(rulesFile: string): Promise<OnDisk> {
  try {
    const sources = await readRuleSources(rulesFile);
    const causes = sources.skipped.map(({ why }) => why);
    return { sources, fingerprint: [rulesFile, versionOf(sources), ...causes].join("\n") };
  } catch (error) {
    if (!isBelayError(error)) throw error;
    return { problem: error.message, fingerprint: `${rulesFile}\n${error.message}` };
  }
}

const versions = new WeakMap<RuleSources, string>();

/** A stored format. Paths count too, as relative paths in the files depend on them. */
export function versionOf(sources: RuleSources): string {
  const version = versions.get(sources) ?? digestOf(sources);
  versions.set(sources, version);
  return version;
}

function digestOf({ documents, settings, skipped }: RuleSources): string {
  const read = [...documents, ...settings].map(({ file, text }) => `${file}\n${text}`);
  return sha256([...read, ...skipped.map(({ file }) => file)].join("\0"));
}
