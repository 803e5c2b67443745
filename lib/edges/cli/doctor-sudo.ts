import { execute, type Execution } from "@/lib/platform/machines";
import type { Diagnosis } from "@/lib/platform/models";

const TIMEOUT_MS = 10_000;
const NOT_FOUND = 127;
const OR_TURN_OFF = 'or turn off "May use sudo" in Settings.';
const ADD_SUDOERS = `Add the sudoers file in docs/hosts.md, ${OR_TURN_OFF}`;

/** Whether sudo works for this user on this machine, and lets the guard look as root. */
export async function diagnoseSudo(dataDir: string): Promise<Omit<Diagnosis, "name">> {
  // As a run's commands are executed: a terminal, or a password typed into one, must not help.
  const sudo = (args: string): Promise<Execution> =>
    execute({
      host: { kind: "local", cwd: "/" },
      dataDir,
      command: `LC_ALL=C sudo -n ${args}`,
      walls: null,
      timeoutMs: TIMEOUT_MS,
      signal: new AbortController().signal,
      onOutput: () => undefined,
    });
  const failure = (detail: string, remedy: string): Omit<Diagnosis, "name"> => ({
    ok: false,
    detail,
    remedy,
  });

  const { ending, exitCode, output } = await sudo("-- find / -maxdepth 0 -printf ''");
  if (exitCode === 0) return { ok: true, detail: "It runs find as root, with no password." };
  if (exitCode === NOT_FOUND) return failure("It is not installed.", `Install it, ${OR_TURN_OFF}`);
  if (ending === "timed_out") {
    return failure(
      "It did not answer in time.",
      `See what \`sudo -n -l\` waits for, ${OR_TURN_OFF}`,
    );
  }
  if (/^find: /m.test(output)) {
    const detail = "Root's find is not GNU find, so the guard cannot look as root.";
    return failure(detail, `Put GNU find first in sudo's secure_path, ${OR_TURN_OFF}`);
  }
  // sudo asks for a password before it says no, so only a listing tells these two apart.
  if ((await sudo("-l")).exitCode === 0) {
    const detail = "It does not permit find without a password, so the guard cannot look as root.";
    return failure(detail, ADD_SUDOERS);
  }
  if (output.includes("password is required")) {
    return failure("It wants a password, and nobody is there to type one.", ADD_SUDOERS);
  }
  const complaint = output.trim().replaceAll("\n", " ");
  return failure(`It does not work: ${complaint}`, `Fix that, ${OR_TURN_OFF}`);
}
