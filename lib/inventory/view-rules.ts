import type { Host } from "@/lib/db/generated/client";
import { isBelayError } from "@/lib/errors";
import { loadRules } from "@/lib/hosts/rule-file";
import type { RuleSet } from "@/lib/rules/types";
import { maskRules } from "@/lib/runs/mask-rules";

/** A host's rule file as people may see it, or why it cannot be used. */
export async function viewRules(host: Host): Promise<{ rules: RuleSet } | { problem: string }> {
  try {
    return { rules: maskRules(await loadRules(host.rulesFile)) };
  } catch (error) {
    if (isBelayError(error)) return { problem: error.message };
    throw error;
  }
}
