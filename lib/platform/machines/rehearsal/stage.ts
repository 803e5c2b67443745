// The command line of a rehearsal. It is a sandbox within a sandbox:
//
//   bubblewrap   mounts the scratch disk, which is gone once nothing holds it open
//   └ strace     reports the system calls, from where the program cannot reach it
//     └ bubblewrap   mounts the overlays, and takes away the network and all other processes
import type { Wall } from "@/lib/engine/guard";
import { SYSTEM_PATH } from "../environment";
import { bubblewrap } from "../fence/bubblewrap";
import { mountWall } from "../fence/fence";
import { type Ban, NO_SUCH_CALL, NOT_PERMITTED } from "../fence/seccomp";
import { BASH } from "../process-group";
import type { Layer, Layout } from "./layout";
import { statOf } from "./real-files";
import { straceCall } from "./strace";
import { WATCHED_CALLS } from "./watcher";

export interface Stage extends Layout {
  command: string;
  cwd: string;
  diskBytes: number;
  /** Nothing can be written. Only then does an overlay give its disk's true free space. */
  isFrozen: boolean;
}

/** Where each sandbox tells the id of its first process, and where strace and `INNER` report. */
export const DESCRIPTORS = { outer: 3, inner: 4, trace: 5, ready: 6 };
/** The scratch disk, as the outer sandbox sees it. */
export const SCRATCH = "/dev/shm";
/** Takes the place of each hidden file. It holds one empty line. */
const STAND_IN = `${SCRATCH}/stand-in`;
const SHARED_MEMORY_BYTES = 16e6;

const NEW_LISTENER = { argument: 1, hasBit: 8 };
const UNSEEN: Ban[] = [
  // With either of these, a program could make calls that strace is not shown.
  { call: "io_uring_setup", error: NO_SUCH_CALL },
  { call: "seccomp", when: NEW_LISTENER, error: NOT_PERMITTED },
  // Memory that counts towards no process, and the user's keys.
  { call: "memfd_create", error: NO_SUCH_CALL },
  { call: "keyctl", error: NO_SUCH_CALL },
];

/** `cat` gives the program a real pipe. If memory runs out, the kernel ends the rehearsal first. */
const OUTER = `echo 1000 >/proc/self/oom_score_adj
exec > >(exec /bin/cat) 2>&1
echo >${STAND_IN}
tool=$(PATH=${SYSTEM_PATH}:$PATH type -P "$1") || { echo "$1 is not installed"; exit 127; }
exec "$tool" "\${@:2}"`;

/** It waits for a line, and keeps nothing open through which the command could reach outside. */
const INNER = `echo >&${DESCRIPTORS.ready} && read -r _ || exit
exec </dev/null
for open in /proc/1/fd/*; do ((\${open##*/} > 2)) && eval "exec \${open##*/}>&-"; done
"$@"
status=$?
kill -0 -1 2>/dev/null
exit $status`;

/** The arguments for bubblewrap. */
export function stageCall(stage: Stage): string[] {
  const scratch = stage.layers.flatMap(({ mode }, index) => [
    ...["--dir", `${SCRATCH}/${index}/work`],
    ...["--perms", mode.toString(8).padStart(4, "0"), "--dir", SCRATCH + upperOf(index)],
  ]);
  const outer = [
    ...["--die-with-parent", "--dev-bind", "/", "/", "--info-fd", String(DESCRIPTORS.outer)],
    ...["--size", String(stage.diskBytes), "--tmpfs", SCRATCH, "--dir", `${SCRATCH}/empty`],
  ];
  return [...outer, ...scratch, "--", ...shell(OUTER), ...innerCall(stage)];
}

/** Where a layer's changes land, on the scratch disk. */
export function upperOf(index: number): string {
  return `/${index}/upper`;
}

function innerCall(stage: Stage): string[] {
  const { layers, hidden, cwd, command } = stage;
  const mounts = [
    ...layers.map((it, index) => ({ path: it.path, args: mountLayer(it, index, stage) })),
    ...hidden.map((it) => ({ path: it.path, args: mountHidden(it) })),
  ].sort((a, b) => a.path.length - b.path.length);
  const sealed = [...hidden.filter((it) => it.isFolder).map((it) => it.path), "/dev", "/proc"];
  const options = [
    ...["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--as-pid-1"],
    ...["--die-with-parent", "--new-session", "--ro-bind", "/", "/", "--proc", "/proc"],
    ...["--dev", "/dev", "--size", String(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm"],
    ...mounts.flatMap(({ args }) => args),
    ...sealed.flatMap((it) => ["--remount-ro", it]),
    ...["--chdir", cwd, "--json-status-fd", String(DESCRIPTORS.inner)],
  ];
  return [
    ...straceCall(WATCHED_CALLS, DESCRIPTORS.trace),
    ...bubblewrap({ options, bans: UNSEEN }),
    ...[...shell(INNER), ...BASH, "--", command],
  ];
}

function mountLayer({ path, isReadOnly }: Layer, index: number, { isFrozen }: Stage): string[] {
  // An overlay with nowhere to write needs two folders to read.
  if (isReadOnly || isFrozen)
    return ["--overlay-src", `${SCRATCH}/empty`, "--overlay-src", path, "--ro-overlay", path];
  const [upper, work] = [SCRATCH + upperOf(index), `${SCRATCH}/${index}/work`];
  return ["--overlay-src", path, "--overlay", upper, work, path];
}

/** A program that first checks for the file must go on to open it, as only that is noticed. */
function mountHidden(wall: Wall): string[] {
  return statOf(wall.path)?.isFile() ? ["--ro-bind", STAND_IN, wall.path] : mountWall(wall);
}

function shell(script: string): string[] {
  return ["bash", "--norc", "-p", "-c", script, "belay-rehearsal"];
}
