import { putBlob } from "@/lib/db/blobs";
import { sha256 } from "@/lib/db/digest";
import { recordEvent } from "@/lib/db/events";
import type { Store } from "@/lib/db/store";
import { loadRules } from "@/lib/hosts/rule-file";
import type { RuleSet } from "@/lib/rules/types";
import { maskText } from "@/lib/secrets/mask";
import type { LoadedRun } from "./load";
import { updateOpenRun } from "./transitions";
import { withoutRule } from "./waivers";

export interface VersionedRules extends RuleSet {
  version: string;
}

/** The path counts too, as relative paths in the file depend on it. */
export function versionOf({ documents, settings }: RuleSet): string {
  return sha256([...documents, ...settings].map(({ file, text }) => `${file}\n${text}`).join("\0"));
}

/** Reads the host's rule file as it is now, and records each version that a run meets. */
export async function loadRunRules(store: Store, run: LoadedRun): Promise<VersionedRules> {
  const startedAt = Date.now();
  const rules = await loadRules(run.host.rulesFile);
  const version = versionOf(rules);

  if (version !== run.ruleVersion) {
    await store.transact(async (tx) => {
      await updateOpenRun(tx, run.id, { ruleVersion: version });
      const data = {
        file: rules.root,
        version,
        textDigest: await putBlob(tx, maskText(rules.documents.map(({ text }) => text).join("\n"))),
        sections: rules.sections.length,
        constraints: rules.constraints.length,
        durationMs: Date.now() - startedAt,
      };
      await recordEvent(tx, { type: "rules.loaded", data, runId: run.id });
    });
  }
  const { waiver } = run;
  return {
    ...(waiver?.ruleVersion === version ? withoutRule(rules, waiver.position) : rules),
    version,
  };
}
