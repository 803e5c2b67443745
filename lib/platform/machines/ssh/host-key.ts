import { createHash } from "node:crypto";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BelayError } from "@/lib/base";
import { AT_ROOT, runListing } from "../facts/listing";
import { asSshPath, explainFailure, sshCall, sshEnvironment } from "./client";

/** The key that whoever answers at the address shows. It does not sign in there. */
export async function fetchHostKey(address: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "belay-ssh-"));
  const file = join(folder, "known_hosts");
  // ssh-keyscan would not do, as it knows nothing of the user's aliases and jump hosts.
  const argv = sshCall(address, {
    StrictHostKeyChecking: "accept-new",
    UserKnownHostsFile: asSshPath(file),
    PreferredAuthentications: "none",
    ControlPath: "none",
  });
  try {
    const listing = { ...AT_ROOT, argv, timeoutMs: 20_000, maxBytes: 65_536 };
    const { error = "" } = await runListing(listing, sshEnvironment());
    const [, type, key] = (await readFile(file, "utf8").catch(() => "")).split(/\s/);
    if (type && key) return `${type} ${key}`;
    throw new BelayError("unavailable", explainFailure(address, error));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** As `ssh-keygen -l` prints it. */
export function fingerprintOf(hostKey: string): string {
  const bytes = Buffer.from(hostKey.split(" ")[1] ?? "", "base64");
  return `SHA256:${createHash("sha256").update(bytes).digest("base64").replace(/=+$/, "")}`;
}
