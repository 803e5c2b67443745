import { execFile } from "node:child_process";
import { readdir, readlink } from "node:fs/promises";

/** Those of `paths` that a process holds open, as far as Belay's user may see. */
export async function findHeldOpen(paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const open = new Set(await (process.platform === "linux" ? fromProc() : fromLsof()));
  return paths.filter((path) => open.has(path));
}

async function fromProc(): Promise<string[]> {
  const open: string[] = [];
  for (const pid of await namesIn("/proc")) {
    const descriptors = /^\d+$/.test(pid) ? await namesIn(`/proc/${pid}/fd`) : [];
    const targets = descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => ""));
    for (const target of await Promise.all(targets)) if (target.startsWith("/")) open.push(target);
  }
  return open;
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

function fromLsof(): Promise<string[]> {
  return new Promise((resolve) => {
    execFile("lsof", ["-nP", "-Fn"], { timeout: 5000, maxBuffer: 64e6 }, (_, output) => {
      resolve(output.split("\n").flatMap((line) => (line.startsWith("n/") ? line.slice(1) : [])));
    });
  });
}
