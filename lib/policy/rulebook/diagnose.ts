// For `belay doctor`, which has no server and changes nothing.
import { messageOf, plural } from "@/lib/base";
import { countEnforced, type RuleSet } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { type Host, keeperOf, listRuledHosts, type RuleVersion, type Tx } from "@/lib/platform/db";
import { readRuleSources } from "@/lib/platform/machines";
import { compileChecked } from "./compiled";
import { versionOf } from "./disk";
import { describeMeanwhile, explainHeld, findHeld } from "./held";
import type { Keys } from "./stored";

export interface HostWithVersions extends Host {
  /** Newest first. */
  ruleVersions: RuleVersion[];
}

/** One for each rule file that is in use. */
export async function listHostsWithVersions(db: Tx): Promise<HostWithVersions[]> {
  const inUse = (await listRuledHosts(db)).map(keeperOf);
  return db.host.findMany({
    where: { id: { in: inUse } },
    orderBy: { id: "asc" },
    include: {
      ruleVersions: {
        where: { status: { in: ["in_force", "pending", "rejected"] } },
        orderBy: { number: "desc" },
      },
    },
  });
}

/** Describes a host's rules, or throws why they cannot be used in full and what applies meanwhile. */
export async function diagnoseRules(
  { rulesFile, ruleVersions }: HostWithVersions,
  keys: Keys,
): Promise<string> {
  const current = ruleVersions.find(({ status }) => status === "in_force");
  const held = await findHeld(keys, current);
  const unusable = (problem: string): Error =>
    new Error(`${problem} ${describeMeanwhile({ current, held })}`);
  let rules: RuleSet;
  try {
    rules = await compileChecked(await readRuleSources(rulesFile));
  } catch (error) {
    const onDisk = maskText(messageOf(error));
    throw unusable(held ? explainHeld(keys, held, onDisk) : onDisk);
  }
  // An unreadable version is no problem if the files on disk hold exactly its text.
  if (held && current?.digest !== versionOf(rules)) throw unusable(explainHeld(keys, held));
  if (rules.skipped.length > 0) {
    const causes = rules.skipped.map(({ why }) => maskText(why)).join(" ");
    throw new Error(`${causes} Until then every change waits for a person.`);
  }

  const counts = `${plural(rules.sections.length, "section")} and ${plural(countEnforced(rules.constraints), "constraint")}`;
  const [newest] = ruleVersions;
  if (!current || newest === current || newest?.digest !== versionOf(rules))
    return `${rulesFile} has ${counts}.`;
  const state = newest.status === "pending" ? "waits for an admin" : "was rejected";
  return `${rulesFile} has ${counts}. That text ${state}, and version ${current.number} is in force.`;
}
