import type { Space } from "@/lib/engine/shell";
import type { CpuTimes } from "../cpu";
import type { Use } from "../use";
import type { SshTarget } from "./client";
import { ask } from "./listing";

const TICK_MS = 10;

const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

export async function measureDisk(target: SshTarget, path: string): Promise<Space | undefined> {
  const said = await ask(target, `stat -f -c '%S %b %f %a' -- "$1" 2>/dev/null; true`, path);
  const [size = 0, blocks = 0, free = 0, available = 0] = numbersIn(said);
  if (blocks === 0) return undefined;
  return { freeBytes: available * size, usedBytes: (blocks - free) * size };
}

export async function readRemoteUse(target: SshTarget, folder: string): Promise<Use> {
  const memory = await ask(target, "grep -E '^Mem(Total|Available):' /proc/meminfo");
  const [total = 1, available = 0] = numbersIn(memory);
  const disk = await measureDisk(target, folder);
  return {
    diskPercent: disk ? (100 * disk.usedBytes) / (disk.usedBytes + disk.freeBytes) : null,
    freeBytes: disk?.freeBytes ?? 0,
    memoryPercent: 100 * (1 - available / total),
  };
}

export async function readRemoteCpuTimes(target: SshTarget): Promise<CpuTimes> {
  const ticks = numbersIn(await ask(target, "head -n 1 /proc/stat"));
  // As Node counts them for this machine, with no waiting for disks.
  const [user = 0, nice = 0, system = 0, idle = 0, , interrupts = 0] = ticks;
  const total = user + nice + system + idle + interrupts;
  return { total: total * TICK_MS, idle: idle * TICK_MS, inference: new Map() };
}
