import { batchesOf, BelayError } from "@/lib/base";
import { AT_ROOT } from "../facts/listing";
import { type Barrier, BARRIERS } from "../kept/files";
import type { SshTarget } from "./client";
import { IS_HIDDEN } from "./file-looks";
import { listRemotely } from "./listing";

const PATHS_IN_A_LOOK = 20_000;
const LIMITS = { timeoutMs: 30_000, maxBytes: 1_000_000 };

/** Prints the barriers among its arguments. Only root can make a device file, or give a file away. */
const NAME_BARRIERS = `${IS_HIDDEN}
present=()
for path; do
  if [[ -L $path ]]; then :
  elif [[ ! -e $path ]]; then is_hidden "$path" && echo unreadable; continue
  elif [[ -f $path && ! -r $path ]]; then echo unreadable
  elif [[ $EUID != 0 && ( -b $path || -c $path ) ]]; then echo unwritable
  fi
  [[ -w \${path%/*}/ ]] || echo unwritable
  present+=("$path")
done
((EUID && \${#present[@]})) && find "\${present[@]}" -maxdepth 0 ! -uid $EUID -printf 'foreign\\n' -quit
true`;

/** For the user that Belay signs in as. */
export async function findRemoteBarrier(
  target: SshTarget,
  places: { path: string }[],
): Promise<Barrier | undefined> {
  const argv = ["xargs", "-0", "bash", "--norc", "-c", NAME_BARRIERS, "belay"];
  let met = "";
  for (const some of batchesOf(places, PATHS_IN_A_LOOK)) {
    const input = some.map(({ path }) => `${path}\0`).join("");
    const listing = { ...AT_ROOT, ...LIMITS, env: { LC_ALL: "C" }, argv, input };
    const { output, error } = await listRemotely(target, listing);
    if (error) throw new BelayError("unavailable", `${target.address} cannot be read: ${error}`);
    met += output;
  }
  return BARRIERS.find((barrier) => met.includes(barrier));
}
