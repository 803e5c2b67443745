// Runs a command once on a stage, and keeps it within the limits.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { oneLine } from "@/lib/base";
import { maskCommand } from "@/lib/engine/secrets";
import { SYSTEM_PATH } from "../environment";
import { type Captured, OutputCapture } from "../output";
import type { Overlay } from "./differences";
import type { Limits } from "./limits";
import { quietly } from "./real-files";
import { DESCRIPTORS, SCRATCH, type Stage, stageCall, upperOf } from "./stage";
import { readCall, type SystemCall } from "./strace";

export interface Performance extends Captured {
  /** Null if it was stopped. */
  exitCode: number | null;
  limitHit?: keyof Limits;
  startedMs: number;
  overlays: Overlay[];
  /** Lets go of the scratch disk. */
  close(): void;
}

interface Direction {
  env: Record<string, string>;
  limits: Limits;
  signal: AbortSignal;
  onCall(call: SystemCall): void;
}

const POLL_MS = 20;
const SET_UP_MS = 20_000;
const MAX_COMPLAINT = 300;
const PAGE_BYTES = 4096;
/** Linux's flag to open a place without reading it. */
const O_PATH = 0o10000000;
/** A program may free what it wrote as soon as a write fails, so nearly full counts as full. */
const FULL = 0.95;

/** Throws if the stage cannot be built. The command has then not started. */
export async function perform(stage: Stage, direction: Direction): Promise<Performance> {
  const { env, limits, signal, onCall } = direction;
  const child = spawn("bwrap", ["--setenv", "PATH", env.PATH ?? SYSTEM_PATH, ...stageCall(stage)], {
    env: { ...env, PATH: `${SYSTEM_PATH}:${env.PATH}` } as unknown as NodeJS.ProcessEnv,
    cwd: "/",
    detached: true,
    stdio: Array(DESCRIPTORS.ready + 1).fill("pipe"),
  });
  await once(child, "spawn");
  const closed = once(child, "close");
  const pipe = (name: keyof typeof DESCRIPTORS): Readable =>
    child.stdio.at(DESCRIPTORS[name]) as Readable;
  // Each sandbox dies with its parent, and the inner one takes all its processes along.
  const stop = (): void => void child.kill("SIGKILL");

  const capture = new OutputCapture(maskCommand(stage.command).secrets);
  for (const it of child.stdio) it?.on("error", () => undefined);
  for (const it of [child.stdout, child.stderr]) it?.on("data", (piece) => capture.write(piece));
  followCommand(pipe("trace"), onCall);

  const held: number[] = [];
  // In the background, as the kernel then frees all that the program has looked at.
  const close = (): void => held.splice(0).forEach((it) => fs.close(it));
  let [timer, poll]: (NodeJS.Timeout | undefined)[] = [setTimeout(stop, SET_UP_MS)];
  signal.addEventListener("abort", stop);
  try {
    const started = [firstProcess(pipe("outer")), firstProcess(pipe("inner"))] as const;
    const ready = Promise.all([...started, once(pipe("ready"), "data")]);
    const [outer, inner] = (await Promise.race([ready, closed.then(() => [])])) as number[];
    signal.throwIfAborted();
    if (!inner)
      throw new Error(oneLine(capture.end().output).slice(0, MAX_COMPLAINT) || "it gave no reason");

    // An open folder outlasts the sandbox that it was mounted in.
    const hold = (path: string): string =>
      `/proc/${process.pid}/fd/${held[held.push(fs.openSync(path, O_PATH)) - 1]}`;
    const scratch = hold(`/proc/${outer}/root${SCRATCH}`);
    const overlays = stage.layers.flatMap(({ path, isReadOnly, uid, gid }, index) => {
      if (isReadOnly || stage.isFrozen) return [];
      const merged = hold(`/proc/${inner}/root${path}`);
      if (process.getuid?.() === 0) fs.chownSync(merged, uid, gid);
      const upper = scratch + upperOf(index);
      return { path, upper, merged, top: fs.statSync(upper) };
    });

    let limitHit: Performance["limitHit"];
    const stopAt = (limit: Performance["limitHit"]): void => {
      if ((limitHit ??= limit)) stop();
    };
    clearTimeout(timer);
    timer = setTimeout(() => stopAt("timeMs"), limits.timeMs);
    poll = setInterval(() => stopAt(findExcess(inner, scratch, limits)), POLL_MS);
    const startedMs = Date.now();
    child.stdin?.end("\n");
    const [exitCode] = (await closed) as [number | null];
    if (isFull(scratch)) limitHit ??= "diskBytes";
    return { ...capture.end(), exitCode, limitHit, startedMs, overlays, close };
  } catch (error) {
    stop();
    close();
    throw error;
  } finally {
    clearTimeout(timer);
    clearInterval(poll);
    signal.removeEventListener("abort", stop);
  }
}

/** Passes on the calls from the command's start. Those before it built the stage. */
function followCommand(trace: Readable, onCall: Direction["onCall"]): void {
  let hasStarted = false;
  createInterface({ input: trace }).on("line", (line) => {
    const call = hasStarted || line.includes(" execve(") ? readCall(line) : undefined;
    if (call && hasStarted) onCall(call);
    else if (call) hasStarted = !call.error && call.texts[2]?.text === "--noprofile";
  });
}

function firstProcess(report: Readable): Promise<number> {
  let text = "";
  return new Promise((resolve) => {
    report.on("data", (piece) => {
      const [, pid] = /"child-pid": *(\d+)\D/.exec((text += piece)) ?? [];
      if (pid) resolve(Number(pid));
    });
  });
}

function findExcess(inner: number, scratch: string, limits: Limits): keyof Limits | undefined {
  const processes = `/proc/${inner}/root/proc`;
  let [tasks, pages] = [0, 0];
  for (const pid of quietly(() => fs.readdirSync(processes)) ?? []) {
    if (!/^\d+$/.test(pid)) continue;
    const stat = quietly(() => fs.readFileSync(`${processes}/${pid}/stat`, "latin1")) ?? "";
    // The fields after the program's name, which is in brackets. See proc_pid_stat(5).
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    tasks += Number(fields[17] ?? 0);
    pages += Number(fields[21] ?? 0);
  }
  if (tasks > limits.tasks) return "tasks";
  if (pages * PAGE_BYTES > limits.memoryBytes) return "memoryBytes";
  return isFull(scratch) ? "diskBytes" : undefined;
}

function isFull(scratch: string): boolean {
  const { blocks, bfree } = fs.statfsSync(scratch);
  return blocks - bfree > FULL * blocks;
}
