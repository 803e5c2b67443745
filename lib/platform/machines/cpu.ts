import { readdir, readFile } from "node:fs/promises";
import { cpus } from "node:os";

/** Linux reports a process's time in hundredths of a second, whatever the kernel's own tick. */
const TICK_MS = 10;
const INFERENCE = /^\d+ \((?:ollama|llama-server)[^)]*\) (.*)/;

/** Milliseconds since the machine started, over all its cores. */
export interface CpuTimes {
  total: number;
  idle: number;
  /** By process id. Empty where there is no /proc. */
  inference: Map<string, number>;
}

let underWay: Promise<CpuTimes> | undefined;

/** A reading opens a file for every process, so the hosts on this machine share one. */
export function readCpuTimes(): Promise<CpuTimes> {
  return (underWay ??= takeReading().finally(() => (underWay = undefined)));
}

async function takeReading(): Promise<CpuTimes> {
  const times: CpuTimes = { total: 0, idle: 0, inference: new Map() };
  for (const core of cpus()) {
    times.total += Object.values(core.times).reduce((sum, ms) => sum + ms, 0);
    times.idle += core.times.idle;
  }
  const names = await readdir("/proc").catch(() => []);
  for (const pid of names.filter((name) => /^\d+$/.test(name))) {
    const stat = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
    const [user, system] = INFERENCE.exec(stat)?.[1]?.split(" ").slice(11, 13) ?? [];
    if (user && system) times.inference.set(pid, (Number(user) + Number(system)) * TICK_MS);
  }
  return times;
}

/** How busy the machine was between two readings, apart from Ollama. Undefined if no time passed. */
export function busyPercent(before: CpuTimes, after: CpuTimes): number | undefined {
  const total = after.total - before.total;
  if (total <= 0) return undefined;
  let busy = total - (after.idle - before.idle);
  for (const [pid, ms] of after.inference)
    busy -= Math.max(0, ms - (before.inference.get(pid) ?? 0));
  return Math.min(100, Math.max(0, (100 * busy) / total));
}
