import { once } from "node:events";
import { BelayError } from "@/lib/base";
import { quote } from "@/lib/engine/shell";
import { BASH, GRACE_SECONDS, waitAtMost } from "../process-group";
import { explainFailure, exporting, type SshTarget, startScript } from "./client";

const READY_MS = 30_000;
/** For the command to die, and for word of it and the last output to arrive. */
const ENDING_MS = (GRACE_SECONDS + 8) * 1000;
const MAX_REPORT_CHARACTERS = 10_000;

interface Launch {
  command: string;
  /** The program that runs its shell, with that program's arguments. */
  prefix: string[];
  cwd: string;
  env: Record<string, string>;
  /** Bash that runs first, and exits if the command must not start. */
  setUp: string;
  timeoutMs: number;
}

/**
 * It reports on standard error, and the command's two streams share standard output. Nothing starts
 * before Belay's line, so a failure up to there is certain to have run nothing. Once standard input
 * closes, however Belay or the connection ends, the watchdog ends the command's process group.
 */
function launcher({ command, prefix, cwd, env, setUp, timeoutMs }: Launch): string {
  // A host can take hours to notice that Belay is gone.
  const limit = Math.ceil((timeoutMs + ENDING_MS) / 1000);
  return `${exporting(env)} cd -- ${quote(cwd)} || exit
${setUp}
exec 3>&2 2>/dev/null
echo belay-ready >&3
read -r go || exit
set -m
${[...prefix, ...BASH, "--", command].map(quote).join(" ")} </dev/null 2>&1 3>&- &
job=$!
( trap '' HUP; read -rt ${limit} _; kill -TERM -- -$job && sleep ${GRACE_SECONDS} && kill -KILL -- -$job ) <&0 >/dev/null 3>&- &
wait $job
status=$?
kill -0 -- -$job && sleep 0.25 && kill -0 -- -$job && echo belay-leftovers >&3
echo "belay-exit $status" >&3`;
}

export interface RemoteCommand {
  start(): void;
  /** The exit code, or null once the connection is gone without one. */
  exited: Promise<number | null>;
  /** Ends what still runs, and says what the host reported. */
  end(): Promise<{ isConfirmed: boolean; hadLeftovers: boolean; holdsOutput: boolean }>;
}

/** Connects and gets a command ready, or throws with nothing started. */
export async function prepareCommand(
  target: SshTarget,
  launch: Launch,
  onData: (chunk: Buffer) => void,
): Promise<RemoteCommand> {
  const child = startScript(target, launcher(launch));
  await once(child, "spawn");
  const closed = new Promise((resolve) => child.once("close", resolve));

  let report = "";
  child.stderr.setEncoding("utf8").on("data", (piece: string) => {
    report = (report + piece).slice(-MAX_REPORT_CHARACTERS);
  });
  const reported = (pattern: RegExp): Promise<RegExpExecArray | null> =>
    new Promise((resolve) => {
      child.stderr.on("data", () => pattern.test(report) && resolve(pattern.exec(report)));
      void closed.then(() => resolve(pattern.exec(report)));
    });
  const [READY, EXIT] = [/belay-ready\n/, /belay-exit (\d+)\n/];
  const exited = reported(EXIT).then((found) => (found ? Number(found[1]) : null));

  child.stdout.on("data", onData);
  await waitAtMost(READY_MS, reported(READY));
  if (!READY.test(report)) {
    child.kill("SIGKILL");
    const message = /\bcd: /.test(report)
      ? `The working folder ${launch.cwd} cannot be opened on ${target.address}. Check the host's folder.`
      : explainFailure(target.address, report);
    throw new BelayError("unavailable", message);
  }
  return {
    start: () => void child.stdin.write("go\n"),
    exited,
    async end() {
      child.stdin.end();
      await waitAtMost(ENDING_MS, closed);
      const holdsOutput = child.exitCode === null;
      child.kill("SIGKILL");
      child.stdout.destroy();
      return {
        isConfirmed: EXIT.test(report),
        hadLeftovers: report.includes("belay-leftovers"),
        holdsOutput,
      };
    },
  };
}
