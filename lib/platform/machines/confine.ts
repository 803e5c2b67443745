import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { SYSTEM_PATH } from "./environment";

const PROBE_TIMEOUT_MS = 10_000;

const FENCE = [
  ...["--unshare-all", "--unshare-user", "--cap-drop", "ALL"],
  ...["--ro-bind", "/", "/", "--dev", "/dev"],
  // A read-only mount does not stop a connection to a socket, so /run is hidden.
  ...["--tmpfs", "/run"],
];
const SEAL = ["--remount-ro", "/dev", "--remount-ro", "/run"];
/** Best first. A fresh /proc cannot be mounted inside a container. */
const PROC_MOUNTS = [
  ["--proc", "/proc"],
  ["--ro-bind", "/proc", "/proc"],
];

let workingFence: Promise<string[] | null> | undefined;

/** Whether bubblewrap is installed and the kernel lets it work. */
export async function canConfine(): Promise<boolean> {
  return (await (workingFence ??= probe())) !== null;
}

/** The program and arguments that confine a command to `folder`, or null where none can. */
export async function confinement(folder: string, dataDir: string): Promise<string[] | null> {
  const fence = await (workingFence ??= probe());
  if (!fence) return null;
  const [writable, hidden] = await Promise.all([realpath(folder), realpath(dataDir)]);
  const rules = join(writable, "AGENTS.md");
  return [
    ...["bwrap", ...fence, "--tmpfs", hidden],
    ...["--bind", writable, writable, "--ro-bind-try", rules, rules],
    ...["--remount-ro", hidden, ...SEAL, "--chdir", writable, "--"],
  ];
}

async function probe(): Promise<string[] | null> {
  const options = { env: { ...process.env, PATH: SYSTEM_PATH }, timeout: PROBE_TIMEOUT_MS };
  for (const proc of PROC_MOUNTS) {
    const fence = [...FENCE, ...proc];
    const works = await promisify(execFile)("bwrap", [...fence, ...SEAL, "true"], options).then(
      () => true,
      () => false,
    );
    if (works) return fence;
  }
  return null;
}
