// Starts bubblewrap so that nothing inside can take its mounts away. It is all one command line, so
// it works over SSH as it does here.
import { SYSTEM_PATH } from "../environment";
import { type Ban, compileFilter, NO_SUCH_CALL, NOT_PERMITTED } from "./seccomp";

const NEW_USER_NAMESPACE = { argument: 0, hasBit: 0x10000000 };
const [TIOCSTI, TIOCLINUX] = [0x5412, 0x541c];

const WAYS_OUT: Ban[] = [
  // In a namespace of its own, a program can drop the mounts and then rename what they covered.
  { call: "unshare", when: NEW_USER_NAMESPACE, error: NOT_PERMITTED },
  { call: "clone", when: NEW_USER_NAMESPACE, error: NOT_PERMITTED },
  // A filter cannot read this one's flags. Programs fall back on `clone`.
  { call: "clone3", error: NO_SUCH_CALL },
  // These type into the terminal, where the shell outside would read it.
  { call: "ioctl", when: { argument: 1, equals: TIOCSTI }, error: NOT_PERMITTED },
  { call: "ioctl", when: { argument: 1, equals: TIOCLINUX }, error: NOT_PERMITTED },
];

/**
 * Root gets a user namespace in which every user is itself. It keeps its power over files, and
 * loses that over mounts and over processes outside, whose /proc/PID/root would lead round the walls.
 */
const AS_ROOT = `
  coproc MAPPER {
    read -rd '}' info && [[ $info =~ child-pid\\":\\ *([0-9]+) ]] || exit
    for map in uid_map gid_map; do
      awk '{ print $1, $1, $3 }' /proc/self/$map >"/proc/\${BASH_REMATCH[1]}/$map"
    done
  }
  # Opened anew, as bash hands no copy of a coprocess's pipes to a program.
  exec 7>"/proc/self/fd/\${MAPPER[1]}" 8<"/proc/self/fd/\${MAPPER[0]}"
  first+=(--info-fd 7 --userns-block-fd 8 --cap-add ALL --cap-drop CAP_SYS_ADMIN)`;

interface Launch {
  options: string[];
  /** Bash that may add options to the array `last`, from what it finds on the machine. */
  script?: string;
  /** Beyond the ways out, which are always banned. */
  bans?: Ban[];
}

/** The start of a command line. Add the program and its arguments. */
export function bubblewrap({ options, script = "", bans = [] }: Launch): string[] {
  const filter = compileFilter([...WAYS_OUT, ...bans])
    .toString("hex")
    .replace(/../g, "\\x$&");
  // The system's folders come first, as a fenced program may be able to write to the others.
  const launcher = `first=(--unshare-user --seccomp 9 --setenv PATH "$PATH") last=()
PATH=${SYSTEM_PATH}:$PATH
hash bwrap || exit 127
${script}
if ((EUID == 0)); then ${AS_ROOT}
fi
exec bwrap "\${first[@]}" "\${@:2:$1}" "\${last[@]}" -- "\${@:$1+2}" 9< <(printf '${filter}')`;
  // With -p, bash takes no start-up file and no functions from the environment.
  return [
    "bash",
    "--norc",
    "-p",
    "-c",
    launcher,
    "belay-fence",
    String(options.length),
    ...options,
  ];
}
