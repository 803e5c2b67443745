import { isBelayError, sha256 } from "@/lib/base";
import type { RuleSources } from "@/lib/engine/rules";
import { readRuleSources } from "@/lib/platform/machines";

/** The rule files, or why they cannot be read. The fingerprint changes whenever either does. */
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

/** A digest of the files' paths and texts. It is stored, so its recipe must not change. */
export function versionOf(sources: RuleSources): string {
  const version = versions.get(sources) ?? digestOf(sources);
  versions.set(sources, version);
  return version;
}

function digestOf({ documents, settings, skipped }: RuleSources): string {
  const read = [...documents, ...settings].map(({ file, text }) => `${file}\n${text}`);
  return sha256([...read, ...skipped.map(({ file }) => file)].join("\0"));
}
