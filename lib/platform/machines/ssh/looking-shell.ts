// One check takes dozens of looks. A shell that stays open between them makes each one round trip.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { formatBytes, NameDecoder, onDisk } from "@/lib/base";
import { explainFailure, type SshTarget, startScript } from "./client";

const IDLE_MS = 5000;
const MAX_COMPLAINT_CHARACTERS = 2000;
const SERVE = 'exec 3>&1; while IFS= LC_ALL=C read -rd "" look; do eval "$look"; done';

interface Look {
  script: string;
  input: string;
  timeoutMs: number;
  maxBytes: number;
}

/** `status` is missing where the script was not seen to end, and `complaint` then says why. */
interface Seen {
  output: string;
  status?: number;
  complaint: string;
}

const idle = new Map<LookingShell, NodeJS.Timeout>();

export async function look(target: SshTarget, request: Look): Promise<Seen> {
  const shell = [...idle.keys()].find((it) => it.serves(target)) ?? new LookingShell(target);
  clearTimeout(idle.get(shell));
  idle.delete(shell);
  const seen = await shell.run(request);
  if (seen.status === undefined) shell.close();
  else
    idle.set(
      shell,
      setTimeout(() => shell.close(), IDLE_MS),
    );
  return seen;
}

class LookingShell {
  private readonly child: ChildProcessWithoutNullStreams;
  private sshSaid = "";
  private onClose?: () => void;

  constructor(private readonly target: SshTarget) {
    this.child = startScript(target, SERVE);
    const hear = (text: string): void => {
      this.sshSaid = (this.sshSaid + text).slice(-MAX_COMPLAINT_CHARACTERS);
    };
    this.child.stderr.setEncoding("utf8").on("data", hear);
    this.child.on("error", ({ message }) => hear(message));
    this.child.on("close", () => {
      this.onClose?.();
      this.close();
    });
  }

  serves(target: SshTarget): boolean {
    return JSON.stringify(target) === JSON.stringify(this.target);
  }

  close(): void {
    clearTimeout(idle.get(this));
    idle.delete(this);
    this.child.stdout.destroy();
    this.child.kill("SIGKILL");
  }

  run({ script, input, timeoutMs, maxBytes }: Look): Promise<Seen> {
    // No file can hold these. What comes before the first was printed by the login shell.
    const [mark, end] = [randomUUID(), randomUUID()];
    const { stdin, stdout } = this.child;
    const decoder = new NameDecoder();
    const pieces: string[] = [];
    let [bytes, tail] = [0, ""];

    return new Promise((resolve) => {
      const settle = (problem?: string): void => {
        clearTimeout(timer);
        stdout.off("data", read);
        const [, output = "", status, complaint = ""] = pieces.join("").split(mark);
        resolve(
          problem ? { output, complaint: problem } : { output, status: Number(status), complaint },
        );
      };
      const read = (raw: Buffer): void => {
        const piece = decoder.write(raw);
        pieces.push(piece);
        bytes += raw.length;
        tail = (tail + piece).slice(-end.length);
        if (tail === end) settle();
        else if (bytes > maxBytes + MAX_COMPLAINT_CHARACTERS)
          settle(`it is longer than the limit of ${formatBytes(maxBytes)}`);
      };
      const timer = setTimeout(() => settle("it ran past the time limit"), timeoutMs);
      this.onClose = () => settle(explainFailure(this.target.address, this.sshSaid));
      stdout.on("data", read);
      const sent = onDisk(input);
      stdin.write(onDisk(`${framed(script, Buffer.byteLength(sent), mark, end)}\0`));
      stdin.write(sent);
    });
  }
}

/** Prints the output, the status and the start of any complaint, between marks. */
function framed(script: string, inputBytes: number, mark: string, end: string): string {
  return `printf ${mark}; head -c ${inputBytes} | {
  complaint=$({ ${script}
  } 2>&1 >&3); status=$?
  cat >/dev/null
  printf '${mark}%s${mark}%.500s${mark}${end}' $status "$complaint"
}`;
}
