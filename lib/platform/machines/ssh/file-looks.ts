// What stands at many paths of the host, from a few processes there.
import { nameFromBytes } from "@/lib/base";
import { packDevice } from "../kept/device";
import { type Found, kindOf } from "../kept/entry";
import { type Done, type Job, word } from "./file-shell";

/** Whether `$1`, which is not seen, lies behind a folder that the user may not enter. */
export const IS_HIDDEN = `is_hidden() {
  local up=\${1%/*}
  while [[ $up && ! -e $up ]]; do up=\${up%/*}; done
  [[ -d $up/ && ! -x $up/ ]]
}`;

const SORT = `${IS_HIDDEN}
present=() links=()
for path in "\${paths[@]}"; do
  if [[ -L $path ]]; then present+=("$path") links+=("$path")
  elif [[ -e $path ]]; then present+=("$path")
  elif ! is_hidden "$path"; then printf '%s\\0\\0' "$path"
  fi
done`;
const STAT = `((\${#present[@]})) && printf '%s\\0' "\${present[@]}" |
  xargs -0 stat --printf '%n\\0%d:%i %f %t %T %s %u %g %h %.6Y %.6X %.6Z\\0' --`;
const READ_LINKS = `((\${#links[@]})) && printf '%s\\0' "\${links[@]}" |
  xargs -0 bash -c 'exec find "$@" -maxdepth 0 -printf "%p\\0%l\\0"' belay`;

/** For each path, which must be absolute. "hidden" where that cannot be told. */
export async function lookAtAll(
  paths: string[],
  run: (jobs: Job[]) => Promise<Done[]>,
): Promise<(Found | "missing" | "hidden")[]> {
  const sort = `paths=(${[...new Set(paths)].map(word).join(" ")})\n${SORT}`;
  const jobs = [sort, STAT, READ_LINKS].map((script) => ({ script }));
  const [missing, stats, targets] = (await run(jobs)).map(({ output }) => pairsIn(output));
  return paths.map((path) => {
    const said = stats?.get(path);
    if (said === undefined) return missing?.has(path) ? "missing" : "hidden";
    const found = parseStat(path, said, targets?.get(path));
    return kindOf(found) === "link" && found.target === undefined ? "hidden" : found;
  });
}

function pairsIn(output: Buffer): Map<string, string> {
  const pairs = nameFromBytes(output).matchAll(/([^\0]+)\0([^\0]*)\0/g);
  return new Map([...pairs].map(([, path = "", value = ""]) => [path, value]));
}

function parseStat(path: string, said: string, target: string | undefined): Found {
  const [identity = "", ...fields] = said.split(" ");
  const [mode = 0, major = 0, minor = 0] = fields.slice(0, 3).map((it) => parseInt(it, 16));
  // With its point gone, a time is a whole number of microseconds.
  const numbers = fields.slice(3).map((it) => Number(it.replace(".", "")));
  const [bytes = 0, uid = 0, gid = 0, hardLinks = 1, modified = 0, accessed = 0, changed = 0] =
    numbers;
  return {
    path,
    bytes,
    mode,
    uid,
    gid,
    modifiedMs: modified / 1000,
    accessedMs: accessed / 1000,
    changedMs: changed / 1000,
    target,
    identity,
    hardLinks,
    device: packDevice(major, minor) || undefined,
  };
}
