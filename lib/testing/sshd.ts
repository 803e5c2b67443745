// A real sshd on loopback. It has a /tmp of its own, so that its files are not also on this side.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveLoopback } from "./loopback";

const SSHD = "/usr/sbin/sshd";
const SANDBOX = ["--dev-bind", "/", "/"];

export const hasSshd = () => existsSync(SSHD);
export const canServeSsh = () => hasSshd() && process.env.BELAY_TEST_SANDBOX === "1";

/** The working folder, as the host names it. */
export const REMOTE_FOLDER = "/tmp/srv";
/** A bind mount of it. */
export const REMOTE_MIRROR = "/tmp/mirror";

function makeKey(file: string) {
  for (const old of [file, `${file}.pub`]) rmSync(old, { force: true });
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", file]);
}

/** Both sides need the sandbox's user in /etc/passwd, which also says where ~/.ssh is. */
function asUser(folder: string, home: string) {
  const passwd = join(folder, "passwd");
  writeFileSync(passwd, `ops:x:1000:1000::${home}:/bin/bash\n`);
  return [...SANDBOX, "--ro-bind", passwd, "/etc/passwd"];
}

/** `searchPath` leads to an `ssh` whose config knows the host as `web`. */
export async function startSshd(folder: string) {
  const [near, far] = [join(folder, "near"), join(folder, "far")];
  for (const path of [join(near, ".ssh"), join(near, "bin"), join(far, "srv")])
    mkdirSync(path, { recursive: true });
  const spare = await serveLoopback(() => undefined);
  const { port } = new URL(spare.url);
  await spare.close();

  makeKey(join(near, ".ssh/id_ed25519"));
  makeKey(join(far, "host_key"));
  writeFileSync(join(far, "authorized"), readFileSync(join(near, ".ssh/id_ed25519.pub")));
  writeFileSync(join(far, ".bashrc"), "echo Welcome; export API_TOKEN=hunter2secret\n");
  const config = `Host web*\nHostName 127.0.0.1\nPort ${port}\nStrictHostKeyChecking no\n`;
  writeFileSync(join(near, ".ssh/config"), config, { mode: 0o600 });
  // Unless the tests run as root, the system's config seems to belong to nobody, and ssh refuses it.
  const ssh = ["exec bwrap", ...asUser(near, near), '--tmpfs /etc/ssh /usr/bin/ssh "$@"'];
  writeFileSync(join(near, "bin/ssh"), `#!/bin/sh\n${ssh.join(" ")}\n`, { mode: 0o755 });

  async function listen() {
    const options = ["ListenAddress=127.0.0.1", `Port=${port}`, "HostKey=/tmp/host_key"];
    options.push("AuthorizedKeysFile=/tmp/authorized", "StrictModes=no", "PidFile=none");
    const child = spawn("bwrap", [
      ...asUser(far, "/tmp"),
      ...["--bind", far, "/tmp", "--unshare-pid", "--proc", "/proc", "--die-with-parent"],
      ...["--bind", join(far, "srv"), REMOTE_MIRROR],
      ...[SSHD, "-D", "-e", "-f", "/dev/null", ...options.map((it) => `-o${it}`)],
    ]);
    const closed = once(child, "close");
    await new Promise((resolve, reject) => {
      child.stderr.on(
        "data",
        (chunk) => (log += chunk) && /listening/.test(chunk) && resolve(null),
      );
      closed.then(() => reject(new Error(`sshd did not start:\n${log}`)), reject);
    });
    return async () => {
      child.kill("SIGKILL");
      await closed;
    };
  }

  let log = "";
  let stop = await listen();
  return {
    searchPath: `${join(near, "bin")}:${process.env.PATH}`,
    /** Where this side finds a file of the host's working folder. */
    file: (name: string) => join(far, "srv", name),
    fingerprint: () => String(execFileSync("ssh-keygen", ["-lf", join(far, "host_key.pub")])),
    signIns: () => log.match(/Accepted publickey/g)?.length ?? 0,
    /** Like a power cut: every process on the host dies. */
    stop: () => stop(),
    async restart() {
      await stop();
      stop = await listen();
    },
    async changeKey() {
      await stop();
      makeKey(join(far, "host_key"));
      stop = await listen();
    },
  };
}
