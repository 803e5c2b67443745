// A shell on the host that takes many small jobs in one round trip, and carries files both ways.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { messageOf, MINUTE_MS, onDisk, oneAtATime } from "@/lib/base";
import { explainFailure, type SshTarget, startScript } from "./client";
import { MarkedReader } from "./marked-reader";

const READY_MS = 30_000;
/** ssh notices a dead connection itself. This is for a hung disk, and allows for a long `mv`. */
const SILENCE_MS = 15 * MINUTE_MS;
const MAX_COMPLAINT_CHARACTERS = 2000;

/**
 * A request is a line with the mark and a length, a script of that length, and its jobs' input. One
 * that arrives in part does not run, and no file knows the mark, so contents never run as a script.
 */
function serving(mark: string): string {
  return `export LC_ALL=C PATH=/usr/bin:/bin:/usr/sbin:/sbin:$PATH
cd / || exit
exec 2>/dev/null
usual_umask=$(umask); umask 077; set -C; shopt -s nullglob dotglob
drafts=()
trap 'printf "%s\\0" "\${drafts[@]}" | xargs -0 rm -f --' EXIT
ended() { printf '${mark}%s' $(($? != 0)); }
ended
while read -r mark length && [[ $mark == ${mark} ]] && IFS= read -rN "$length" script; do
  eval "$script"
done`;
}

export interface Job {
  script: string;
  /** A file here. The script must read exactly this much of its standard input. */
  input?: { path: string; bytes: number };
  /** A new file here, which takes the output. */
  into?: string;
}

export interface Done {
  isOk: boolean;
  output: Buffer;
}

/** A word of bash, in ASCII whatever bytes it stands for. */
export function word(text: string): string {
  if (text.includes("\0")) throw new Error("a name holds a NUL character");
  return `$'${escapeBytes(Buffer.from(onDisk(text)))}'`;
}

/** As both `$'…'` and a format of `printf` read them. */
export function escapeBytes(bytes: Buffer): string {
  return bytes
    .toString("latin1")
    .replace(/[^ -~]|['\\%]/g, (it) => `\\${it.charCodeAt(0).toString(8).padStart(3, "0")}`);
}

export class FileShell {
  /** Why the shell is gone. */
  outage?: string;
  private readonly mark = randomUUID();
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly reader: MarkedReader;
  private readonly closed: Promise<unknown>;
  private readonly inTurn = oneAtATime();
  private readonly onAbort = (): void => this.close();
  private silence?: NodeJS.Timeout;
  private sshSaid = "";

  constructor(
    private readonly target: SshTarget,
    private readonly signal?: AbortSignal,
  ) {
    signal?.throwIfAborted();
    this.child = startScript(target, serving(this.mark));
    this.reader = new MarkedReader(this.child.stdout, this.mark);
    const hear = (text: string): void => {
      this.sshSaid = (this.sshSaid + text).slice(-MAX_COMPLAINT_CHARACTERS);
    };
    this.child.stderr.setEncoding("utf8").on("data", hear);
    this.child.on("error", ({ message }) => hear(message));
    this.closed = new Promise((resolve) => this.child.once("close", resolve));
    signal?.addEventListener("abort", this.onAbort);
  }

  /** Skips what the login printed. Returns why the host is not reached, if it is not. */
  async connect(): Promise<string | undefined> {
    const timer = setTimeout(() => this.close(), READY_MS);
    const status = await this.reader.next(async () => undefined).catch(() => undefined);
    if (status === undefined) await this.closed;
    clearTimeout(timer);
    return status === undefined ? explainFailure(this.target.address, this.sshSaid) : undefined;
  }

  close(why: string = "the connection was closed"): void {
    this.outage ??= why;
    this.signal?.removeEventListener("abort", this.onAbort);
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream.destroy();
    this.child.kill("SIGKILL");
  }

  /** Makes a function whose calls are gathered until the shell is free, and then answered together. */
  gathering<Item, Result>(
    answer: (items: Item[], run: (jobs: Job[]) => Promise<Done[]>) => Promise<Result[]>,
  ): (item: Item) => Promise<Result> {
    let next: { items: Item[]; results: Promise<Result[]> } | undefined;
    return async (item) => {
      if (!next) {
        const items: Item[] = [];
        const results = this.inTurn(async () => {
          await new Promise(setImmediate);
          next = undefined;
          return answer(items, (jobs) => this.exchange(jobs));
        });
        next = { items, results };
      }
      const index = next.items.push(item) - 1;
      return (await next.results)[index] as Result;
    };
  }

  private async exchange(jobs: Job[]): Promise<Done[]> {
    if (this.outage) throw new Error(this.outage);
    const silent = `${this.target.address} has stopped answering`;
    this.silence = setTimeout(() => this.close(silent), SILENCE_MS);
    // After any failure, the two sides no longer agree on where they are.
    const giveUp = (error: unknown): undefined => void this.close(messageOf(error));
    const [done] = await Promise.all([
      this.receive(jobs).catch(giveUp),
      this.send(jobs).catch(giveUp),
    ]);
    clearTimeout(this.silence);
    if (!done) throw new Error(this.outage);
    return done;
  }

  private async send(jobs: Job[]): Promise<void> {
    const script = jobs.map((job) => `${job.script}\nended\n`).join("");
    await this.write(`${this.mark} ${Buffer.byteLength(script)}\n${script}`);
    for (const { input } of jobs) {
      if (!input) continue;
      const stream = createReadStream(input.path, { end: input.bytes - 1, highWaterMark: 2 ** 20 });
      for await (const piece of stream) await this.write(piece as Buffer);
      if (stream.bytesRead < input.bytes) throw new Error(`${input.path} has shrunk`);
    }
  }

  private write(piece: string | Buffer): Promise<void> {
    this.silence?.refresh();
    return new Promise((resolve, reject) =>
      this.child.stdin.write(piece, (error) => (error ? reject(this.loss()) : resolve())),
    );
  }

  private async receive(jobs: Job[]): Promise<Done[]> {
    const done: Done[] = [];
    for (const { into } of jobs) {
      const pieces: Buffer[] = [];
      const file = into === undefined ? undefined : await open(into, "wx", 0o600);
      const status = await this.reader
        .next(async (piece) => {
          this.silence?.refresh();
          if (file) await file.appendFile(piece);
          else pieces.push(piece);
        })
        .finally(() => file?.close());
      if (status === undefined) throw this.loss();
      this.silence?.refresh();
      done.push({ isOk: status === "0", output: Buffer.concat(pieces) });
    }
    return done;
  }

  private loss(): Error {
    return new Error(`the connection to ${this.target.address} was lost`);
  }
}
