import type { HostFacts } from "@/lib/engine/shell";
import { AT_ROOT } from "./listing";

/** Asks systemd. `is-active` would not do, as it calls a misspelt service inactive. */
export async function serviceState(
  name: string,
  list: HostFacts["list"],
): Promise<"active" | "inactive" | undefined> {
  const argv = ["systemctl", "show", "--property=LoadState,ActiveState", "--", name];
  const { output, error } = await list({ ...AT_ROOT, argv, timeoutMs: 2000, maxBytes: 4096 });
  if (error || !/^LoadState=(loaded|masked)$/m.test(output)) return undefined;
  if (/^ActiveState=(active|reloading)$/m.test(output)) return "active";
  return /^ActiveState=(inactive|failed)$/m.test(output) ? "inactive" : undefined;
}
