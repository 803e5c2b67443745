import { z } from "zod";
import { BelayError } from "@/lib/base/errors";
import { parseInput, typedText } from "@/lib/base/input";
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
  /** Perhaps with the rest of the line that ssh-keygen prints. */
  fingerprint: z.string().max(1000).default(""),
  cwd: typedText("The working folder", 1000)
    .overwrite((path) => path.replace(/^(["'])(.*)\1$/, "$2"))
    .regex(/^(\/|~\/|~$)/, "The working folder needs a full path, one that starts with / or ~."),
});

const REAL_FOLDER = `folder=$1; [[ $1 == '~'* ]] && folder=$HOME\${1:1}
cd -- "$folder" 2>/dev/null && pwd -P; true`;

/** Pins the key that the admin vouches for, and then signs in to find the working folder. */
export async function checkSshPlace(
  config: Config,
  input: unknown,
  stored?: SshPlace,
): Promise<SshPlace> {
  const { address, fingerprint, cwd: typed } = parseInput(sshInput, input);
  const vouches = (key: string): boolean => fingerprint.includes(fingerprintOf(key));
  // A host that is down must not keep an admin from making it stricter.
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
  // Refuses a host that lacks the tools with which the guard looks.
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
