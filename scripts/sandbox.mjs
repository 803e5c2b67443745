// Runs a program inside bubblewrap: the disk read-only, a scratch HOME and /tmp, loopback only.
// With --as-root, the program is root there, in a namespace whose mounts it cannot undo.
// Tests let Belay execute commands, and the guard under test must never be their only fence.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const root = join(import.meta.dirname, "..");
const cache = process.env.BELAY_TEST_CACHE ?? join(homedir(), ".cache", "belay-test");
const writable = [join(root, "test-results"), join(root, "node_modules", ".vite-temp"), cache];
for (const folder of writable) mkdirSync(folder, { recursive: true });

const isAsRoot = process.argv[2] === "--as-root";
/** Only the machine's real root can give a namespace more than one user. */
const hasOtherUsers = isAsRoot && process.getuid?.() === 0;
const MAP_USERS = `outer=$(readlink /proc/$$/ns/user)
( while [ "$(readlink /proc/$$/ns/user)" = "$outer" ]; do sleep 0.01; done
  for map in gid_map uid_map; do echo 0 0 65536 >/proc/$$/$map; done ) &
exec unshare --user --mount --keep-caps sh -c 'until [ "$(id -u)" = 0 ]; do sleep 0.01; done; exec "$@"' sh "$@"`;
const becomeRoot = hasOtherUsers ? ["sh", "-c", MAP_USERS, "sh"] : ["unshare", "-Urm"];

const readOnly = [root, ...(process.env.BELAY_TEST_MOUNTS?.split(delimiter) ?? [])];
// Beside a mount, each folder gets an overlay of its own in a rehearsal, and those of tests come and go.
const scratch = [...readOnly, ...writable].some((it) => it.startsWith("/tmp/")) ? "/tmp/t" : "/tmp";
const fence = [
  ...["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--die-with-parent"],
  ...(hasOtherUsers
    ? []
    : ["--unshare-user", "--cap-drop", "ALL", "--uid", "1000", "--gid", "1000"]),
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  // The kernel lets a sandbox inside this one have its own /proc only if a whole one is mounted. It may be out of sight.
  ...["--tmpfs", "/run", "--bind", "/proc", "/run/proc"],
  // A read-only mount does not stop a connection to a socket, so /run is hidden.
  ...["--tmpfs", "/run", "--perms", "1777", "--tmpfs", "/tmp", "--dir", "/tmp/home"],
  ...readOnly.flatMap((folder) => ["--ro-bind", folder, folder]),
  ...writable.flatMap((folder) => ["--bind", folder, folder]),
  ...["--setenv", "HOME", "/tmp/home", "--dir", scratch, "--setenv", "TMPDIR", scratch],
  ...["--setenv", "BELAY_TEST_SANDBOX", "1"],
];
const env = {
  ...process.env,
  // No test may reach a database that it did not start.
  DATABASE_URL: "",
  BELAY_TEST_CACHE: cache,
  PATH: [join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter),
};

const [program = "bash", ...args] = isAsRoot
  ? [...becomeRoot, ...process.argv.slice(3)]
  : process.argv.slice(2);
const canFence = spawnSync("bwrap", [...fence, "true"]).status === 0;
if (!canFence)
  console.error("bubblewrap is not usable here. Only fixed commands will run, on scratch folders.");
const { status } = canFence
  ? spawnSync("bwrap", [...fence, program, ...args], { env, stdio: "inherit" })
  : spawnSync(program, args, { env, stdio: "inherit" });
process.exitCode = status ?? 1;
