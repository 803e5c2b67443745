// How the system's OpenSSH is called. The user's config and agent apply, but for what is set here.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@/lib/base";
import { quote } from "@/lib/engine/shell";
import { inheritedVariables } from "../environment";

export interface SshTarget {
  /** What `ssh` takes as its destination. */
  address: string;
  /** The pinned public key, as `TYPE BASE64`. */
  hostKey: string;
  /** Holds the key's file and the shared connection's socket, out of commands' reach. */
  dataDir: string;
}

const KEY_ALIAS = "belay";
/** A socket's path has 104 bytes on macOS, and ssh adds 17 while it makes one. */
const SOCKET_PATH_BYTES = 86;

/** Fit for any login shell. The script comes on standard input up to a NUL, and its input after. */
const RUN_SCRIPT = `exec bash --noprofile --norc -c 'IFS= read -rd "" script && eval "$script"'`;

const OPTIONS = {
  // Not every build knows all that follow.
  IgnoreUnknown: "*",
  BatchMode: "yes",
  ConnectTimeout: "10",
  ServerAliveInterval: "5",
  ServerAliveCountMax: "3",
  LogLevel: "ERROR",
  // A host that is broken into gets no way back.
  ForwardAgent: "no",
  ForwardX11: "no",
  ClearAllForwardings: "yes",
  GSSAPIDelegateCredentials: "no",
  // These would come between Belay and its script.
  RemoteCommand: "none",
  PermitLocalCommand: "no",
  SessionType: "default",
  StdinNull: "no",
  ForkAfterAuthentication: "no",
  // Only Belay's own file vouches for the host.
  HostKeyAlias: KEY_ALIAS,
  GlobalKnownHostsFile: "/dev/null",
  KnownHostsCommand: "none",
  GSSAPIKeyExchange: "no",
  VerifyHostKeyDNS: "no",
  NoHostAuthenticationForLocalhost: "no",
  CheckHostIP: "no",
  UpdateHostKeys: "no",
  HashKnownHosts: "no",
};

export function sshCall(address: string, options: Record<string, string>): string[] {
  const flags = Object.entries({ ...OPTIONS, ...options }).map(([name, to]) => `-o${name}=${to}`);
  return ["ssh", "-T", ...flags, "--", address, RUN_SCRIPT];
}

/** Starts a script on the host, over a connection that is shared. Ctrl-C does not reach it. */
export function startScript(target: SshTarget, script: string): ChildProcessWithoutNullStreams {
  const [program = "", ...args] = scriptCall(target);
  const options = { env: sshEnvironment() as NodeJS.ProcessEnv, detached: true };
  const child = spawn(/*turbopackIgnore: true*/ program, args, options);
  child.stdin.on("error", () => undefined).write(`${script}\0`);
  return child;
}

function scriptCall({ address, hostKey, dataDir }: SshTarget): string[] {
  const folder = join(dataDir, "ssh");
  const socket = join(folder, sha256(`${address} ${hostKey}`).slice(0, 16));
  const keyFile = `${socket}.key`;
  // A full disk can leave it empty.
  if (!statSync(keyFile, { throwIfNoEntry: false })?.size) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(keyFile, `${KEY_ALIAS} ${hostKey}\n`, { flush: true });
  }
  return sshCall(address, {
    StrictHostKeyChecking: "yes",
    UserKnownHostsFile: asSshPath(keyFile),
    ControlMaster: "auto",
    ControlPersist: "60",
    ControlPath: Buffer.byteLength(socket) <= SOCKET_PATH_BYTES ? asSshPath(socket) : "none",
  });
}

export function asSshPath(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
}

/** A jump host does not inherit `BatchMode`, and would otherwise ask on Belay's terminal. */
export function sshEnvironment(): Record<string, string> {
  return { ...inheritedVariables(process.env), SSH_ASKPASS_REQUIRE: "force", SSH_ASKPASS: "false" };
}

export function exporting(env: Record<string, string | undefined>): string {
  const set = Object.entries(env).filter(([, value]) => value !== undefined);
  return set.map(([name, value]) => `export ${quote(`${name}=${value}`)};`).join(" ");
}

/** ssh's complaints, with the remedy. */
export function explainFailure(address: string, complaint: string): string {
  if (/IDENTIFICATION HAS CHANGED|Host key verification failed|^@@@/.test(complaint)) {
    return (
      `${address} does not show the host key that is pinned, or a jump host not its known one, so ` +
      "Belay did not sign in. If the key was changed on purpose, an admin can enter its fingerprint in Settings."
    );
  }
  const said = complaint.trim().split(/\r?\n/).at(-1)?.replace(/\.$/, "");
  return (
    `${address} cannot be reached (${said || "ssh gave no reason"}). Check that ` +
    `\`ssh ${address}\` works for Belay's user with no prompt, and that the host has bash.`
  );
}
