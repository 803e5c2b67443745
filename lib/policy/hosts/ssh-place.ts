import { z } from "zod";
import { BelayError, parseInput, typedText } from "@/lib/base";
import type { Config } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { ask, fetchHostKey, fingerprintOf, machineOf } from "@/lib/platform/machines";

type SshPlace = Pick<Host, "address" | "hostKey" | "cwd">;

const sshInput = z.object({
  address: typedText("The address", 200)
    .overwrite((text) => text.replace(/^ssh\s+/, ""))
    .regex(
      /^\w[\w.@:/[\]-]*$/,
      "The address is a name from the ssh config, user@host or ssh://user@host:port, with no options.",
    ),
  /** May be the whole line that ssh-keygen prints, or many of those. */
  fingerprint: z.string().max(100_000).default(""),
  cwd: typedText("The working folder", 1000)
    .overwrite((path) => path.replace(/^(["'])(.*)\1$/, "$2"))
    .regex(/^(\/|~\/|~$)/, "The working folder needs a full path, one that starts with / or ~."),
});

const REAL_FOLDER = `folder=$1; [[ $1 == '~'* ]] && folder=$HOME\${1:1}
cd -- "$folder" 2>/dev/null && pwd -P; true`;

/** Pins the host key if the admin gave its fingerprint, then signs in to find the working folder. */
export async function checkSshPlace(
  config: Config,
  input: unknown,
  stored?: SshPlace,
): Promise<SshPlace> {
  const { address, fingerprint, cwd: typed } = parseInput(sshInput, input);
  const vouches = (key: string): boolean => fingerprint.includes(fingerprintOf(key));
  // Unchanged settings are not checked, so that an admin can still edit a host that is down.
  if (stored?.address === address && stored.cwd === typed && vouches(stored.hostKey ?? "")) {
    return { address, hostKey: stored.hostKey, cwd: typed };
  }

  const hostKey = await fetchHostKey(address);
  if (!vouches(hostKey)) throw askToVouch(address, hostKey, fingerprint.trim() !== "");
  const found = await ask({ address, hostKey, dataDir: config.dataDir }, REAL_FOLDER, typed);
  const cwd = found.replace(/\n$/, "");
  if (!cwd) {
    throw new BelayError(
      "invalid",
      `${typed} is no folder that opens on ${address}. Check the path.`,
    );
  }
  // Throws if the host lacks the programs that the guard needs to inspect its files.
  await machineOf({ kind: "ssh", address, hostKey, cwd, maySudo: false }, config).facts();
  return { address, hostKey, cwd };
}

function askToVouch(address: string, hostKey: string, wasGiven: boolean): BelayError {
  const type = /ed25519|ecdsa|rsa/.exec(hostKey)?.[0] ?? "*";
  return new BelayError(
    "invalid",
    `${address} shows ${wasGiven ? "another key, " : "the key "}${fingerprintOf(hostKey)}. Compare ` +
      `that with \`ssh-keygen -lf /etc/ssh/ssh_host_${type}_key.pub\` on the host itself, and enter it ` +
      "as the fingerprint only if it is the same.",
  );
}
