import { BelayError } from "@/lib/base";
import { planWalls, reveal, rulesWithoutWalls } from "@/lib/engine/guard";
import { type Constraint, describeConstraint } from "@/lib/engine/rules";
import { fenceSupportHere, localFacts, runInFence } from "@/lib/platform/machines";
import { policyHere } from "./here";
import { findRules } from "./local-rules";
import { ruleLine } from "./rule-lines";

/** `belay fence`. Returns the program's exit code. */
export async function runFenced(argv: string[], options: { rules?: string }): Promise<number> {
  const cwd = process.cwd();
  const rules = await findRules(options.rules, cwd);
  const refuse = (why: string): BelayError =>
    new BelayError("unavailable", `${argv[0]} was not started. ${why}`);
  if (!rules) throw refuse(`There is no AGENTS.md in ${cwd} or above it. Name one with --rules.`);
  const [skipped] = rules.skipped;
  if (skipped) throw refuse(`Some of the rules cannot be read. ${skipped.why}`);
  const { obstacle } = await fenceSupportHere();
  if (obstacle) throw refuse(`${obstacle.why} ${obstacle.remedy}`);

  const setting = { cwd, policy: policyHere(rules), facts: localFacts(process.env) };
  const walls = await planWalls(setting, { isBlind: true });
  const open = await rulesWithoutWalls(setting);
  if (open.length > 0) console.error(describeOpen(open));
  return runInFence(walls, argv);
}

function describeOpen(rules: Constraint[]): string {
  return [
    "The fence cannot enforce these rules. The hook still checks each command against them:",
    ...rules.map((it) => reveal(ruleLine(it, describeConstraint(it)))),
    'To fence a path, make it read-only with "protect".',
  ].join("\n");
}
