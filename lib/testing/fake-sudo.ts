// Real sudo cannot work in the sandbox. scripts/real-sudo.ts is the check that uses it.
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratchFolder } from "./scratch-folder";

/** No mode hides a folder from root. */
export const IS_ROOT = process.getuid?.() === 0;

export const WANTS_PASSWORD = "echo 'sudo: a password is required' >&2; exit 1";

/** Locks the folders, and makes a `sudo` that unlocks them for its call. `first` runs before that. */
export function fakeSudo(locked: string[], first = "") {
  const folder = scratchFolder();
  const log = join(folder, "calls");
  const chmod = (mode) => locked.map((path) => `chmod ${mode} '${path}'`).join("\n");
  const script = `#!/bin/sh
echo "$3" >> '${log}'
${first}
[ "$1 $2" = "-n --" ] || exit 1
shift 2
${chmod(700)}
"$@"; status=$?
${chmod(0)}
exit $status`;
  writeFileSync(log, "");
  writeFileSync(join(folder, "sudo"), script, { mode: 0o755 });
  for (const path of locked) chmodSync(path, 0);
  onTestFinished(() => locked.forEach((path) => chmodSync(path, 0o700)));
  return {
    PATH: `${folder}:/usr/bin:/bin`,
    /** The programs that it was asked to run. */
    calls: () => readFileSync(log, "utf8").split("\n").slice(0, -1),
  };
}
