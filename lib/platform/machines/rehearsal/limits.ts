import { formatBytes, formatNumber } from "@/lib/base";

/** A rehearsal runs code that nobody has approved, so it gets little. */
export const LIMITS = {
  timeMs: 10_000,
  memoryBytes: 1e9,
  /** Processes and their threads. */
  tasks: 512,
  /** What it writes is held in memory. Changing or moving a file counts all of that file. */
  diskBytes: 5e8,
  files: 200_000,
};

export type Limits = typeof LIMITS;

export function describeLimit(name: keyof Limits, limits: Limits): string {
  const amount = limits[name];
  const excess = {
    timeMs: `Ran for over ${amount / 1000} s`,
    memoryBytes: `Used over ${formatBytes(amount)} of memory`,
    tasks: `Started over ${formatNumber(amount)} processes and threads`,
    diskBytes: `Wrote over ${formatBytes(amount)}`,
    files: `Changed over ${formatNumber(amount)} files`,
  };
  return `${excess[name]}, which is the limit of a rehearsal.`;
}
