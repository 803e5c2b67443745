import type { HostFacts } from "@/lib/engine/shell";

/** Asks systemd. `is-active` would not do, as it calls a misspelt service inactive. */
export async function serviceState(
  name: string,
  list: HostFacts["list"],
): Promise<"active" | "inactive" | undefined> {
  const argv = ["systemctl", "show", "--property=LoadState,ActiveState", "--", name];
  const listing = { argv, cwd: "/", input: "", env: {}, timeoutMs: 2000, maxBytes: 4096 };
  const { output, error } = await list(listing);
  if (error || !/^LoadState=(loaded|masked)$/m.test(output)) return undefined;
  if (/^ActiveState=(active|reloading)$/m.test(output)) return "active";
  return /^ActiveState=(inactive|failed)$/m.test(output) ? "inactive" : undefined;
}
