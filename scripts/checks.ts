export interface Check {
  name: string;
  passes(): boolean | Promise<boolean>;
}

/** The checks whose names hold one of the words, or all of them if there is no word. */
export function named(checks: Check[], words: string[]): Check[] {
  const unmet = words.find((word) => !checks.some(({ name }) => name.includes(word)));
  if (unmet) throw new Error(`No check that can run here has "${unmet}" in its name.`);
  return checks.filter(({ name }) => words.length === 0 || words.some((it) => name.includes(it)));
}

/** Runs every check, then says which failed and what was skipped. In CI a skip is a failure. */
export async function runChecks(checks: Check[], skipped: string[] = []): Promise<void> {
  const failed: string[] = [];
  for (const { name, passes } of checks) {
    console.log(`\n== ${name}`);
    const startedMs = Date.now();
    if (!(await passes())) failed.push(name);
    console.log(`== ${name} took ${Math.round((Date.now() - startedMs) / 1000)} s`);
  }
  console.log();
  for (const what of skipped) console.log(`Skipped: ${what}`);
  for (const name of failed) console.log(`Failed: ${name}`);
  if (failed.length === 0) console.log(`Passed: ${checks.map(({ name }) => name).join(", ")}.`);
  process.exitCode = failed.length > 0 || (process.env.CI && skipped.length > 0) ? 1 : 0;
}
