import { statfs } from "node:fs/promises";
import type { Space } from "@/lib/shell/facts";
import { runListing } from "./listing";

/** Asks systemd. `is-active` would not do, as it calls a misspelt service inactive. */
export async function serviceState(
  name: string,
  env: Record<string, string | undefined>,
): Promise<"active" | "inactive" | undefined> {
  const argv = ["systemctl", "show", "--property=LoadState,ActiveState", "--", name];
  const listing = { argv, cwd: "/", input: "", env: {}, timeoutMs: 2000, maxBytes: 4096 };
  const { output, error } = await runListing(listing, env);
  if (error || !/^LoadState=(loaded|masked)$/m.test(output)) return undefined;
  if (/^ActiveState=(active|reloading)$/m.test(output)) return "active";
  return /^ActiveState=(inactive|failed)$/m.test(output) ? "inactive" : undefined;
}

export async function spaceAt(path: string): Promise<Space | undefined> {
  const disk = await statfs(path).catch(() => undefined);
  if (!disk?.blocks) return undefined;
  return {
    freeBytes: disk.bavail * disk.bsize,
    usedBytes: (disk.blocks - disk.bfree) * disk.bsize,
  };
}
