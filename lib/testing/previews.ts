import { join } from "node:path";
import { checkCommand } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";
import { askPreviews } from "@/lib/policy/previews";

/** The guard's verdict and the previews, as for a card on a local host. */
export async function previewIn(cwd: string, command: string, rules = "") {
  const { constraints } = parseRules(rules, join(cwd, "AGENTS.md"));
  const policy = { constraints, ruleFiles: [] };
  const setting = { cwd, policy, facts: localFacts(process.env), isRunByBelay: true };
  const host = { kind: "local", cwd, maySudo: false, address: null, hostKey: null } as const;
  const sent: string[] = [];
  const check = (other: string) => (sent.push(other), checkCommand({ ...setting, command: other }));
  const read = await checkCommand({ ...setting, command });
  const { assessment, previews } = await askPreviews(
    { config: { dataDir: join(cwd, "data") }, host, assessment: read, check },
    {
      secrets: [],
      depth: "all",
      checkAgain: (foreseen) => checkCommand({ ...setting, command, foreseen }),
    },
  );
  return { ...assessment, ...previews, read, sent };
}
