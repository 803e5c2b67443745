// What a command means on any machine, for questions about the rules and not about a host.
import { type Constraint, coverOf } from "@/lib/engine/rules";
import {
  type Change,
  Disk,
  type Effect,
  escapeGlob,
  followCommand,
  hasGlob,
  type HostFacts,
  type Trace,
} from "@/lib/engine/shell";

/** A change that a command aims at a path. */
export interface Touch {
  change: Change;
  path: string;
  /** Whether it takes everything there, whatever its age. */
  isWhole: boolean;
}

/** Every path is an empty folder here, so that `cd` works and a recursive change shows as one. */
const EMPTY_MACHINE: HostFacts = {
  env: { PATH: "/usr/bin:/bin" },
  now: async () => 0,
  stat: async (paths) =>
    paths.map((path) => ({
      path,
      type: "folder",
      bytes: 0,
      modifiedMs: 0,
      hardLinks: 1,
      inode: 0,
    })),
  names: async (folders) => folders.map(() => []),
  walk: async () => ({ entries: [] }),
  readText: async () => undefined,
  list: async () => ({ output: "" }),
};
/** The shell would take `<branch>` for two redirects. */
const PLACEHOLDER = /(?<!<)<(\w[\w.-]{0,40})>/g;
const VARIABLE = /\$\{?([A-Za-z_]\w*)/g;
const UNFILTERED = /^(-delete|-type|f|-mindepth|1)$/;

/** Follows the command without looking at any disk. */
export async function imagine(
  command: string,
  cwd: string,
  constraints: Constraint[],
): Promise<Pick<Trace, "effects" | "invocations"> & { touches: Touch[] }> {
  const tools = constraints.filter((it) => it.kind === "tool");
  const text = command.replace(PLACEHOLDER, "_$1_");
  // An example leaves its variables unset, and `rm -r $DIR/` does not mean the root.
  const standIns = [...text.matchAll(VARIABLE)].map(([, name]) => [name, `/_${name}_`]);
  const env = { ...Object.fromEntries(standIns), ...EMPTY_MACHINE.env };
  const disk = new Disk({ ...EMPTY_MACHINE, env });
  const { effects, invocations } = await followCommand(text, cwd, disk, { descriptions: tools });
  const touches = effects.flatMap((effect): Touch | [] =>
    "change" in effect
      ? { change: effect.change, path: effect.path, isWhole: takesAll(effect) }
      : [],
  );
  return { effects, invocations, touches };
}

/** A listing finds nothing here, so only the words tell `rm logs/*` from `find logs -mtime +7`. */
function takesAll(effect: Effect): boolean {
  if (effect.kind === "sweep") return effect.reach === "all";
  if (effect.kind !== "aim" || !effect.by || !hasGlob(effect.path)) return false;
  const { program, args, parent } = effect.by;
  if (program === "find") return args.slice(1).every((arg) => UNFILTERED.test(arg));
  const isFed = parent?.program === "find" || parent?.program === "xargs";
  return !isFed && args.some(hasGlob);
}

/** Whether the change takes all of a rule's path. A glob that found nothing is still in `path`. */
export function engulfs({ path, isWhole }: Touch, pattern: string): boolean {
  if (!isWhole) return false;
  const reach = path.endsWith("/*") ? path.slice(0, -2) || "/" : path;
  const name = reach.slice(reach.lastIndexOf("/") + 1);
  const folder = escapeGlob(reach.slice(0, reach.length - name.length));
  return coverOf(folder + (hasGlob(name) ? name : escapeGlob(name)))(pattern);
}
