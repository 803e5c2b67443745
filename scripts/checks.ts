export interface Check {
  name: string;
  passes(): boolean | Promise<boolean>;
}

/** Runs every check, then says which failed and what was skipped. In CI a skip is a failure. */
export async function runChecks(checks: Check[], skipped: string[] = []): Promise<void> {
  const failed: string[] = [];
  for (const { name, passes } of checks) {
    console.log(`\n== ${name}`);
    if (!(await passes())) failed.push(name);
  }
  console.log();
  for (const what of skipped) console.log(`Skipped: ${what}`);
  for (const name of failed) console.log(`Failed: ${name}`);
  if (failed.length === 0) console.log(`Passed: ${checks.map(({ name }) => name).join(", ")}.`);
  process.exitCode = failed.length > 0 || (process.env.CI && skipped.length > 0) ? 1 : 0;
}
