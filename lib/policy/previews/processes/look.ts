// Looks at a machine's processes, through pgrep and /proc. Nothing here sends a signal.
import type { HostFacts } from "@/lib/engine/shell";

export const MAX_PROCESSES = 1000;
const LIMITS = { cwd: "/", env: {}, timeoutMs: 5000, maxBytes: 8_000_000 };
const NO_MATCH = "no match";
const BELAY_HOOK = /belay\S* hook\b/;

export interface Running {
  pid: number;
  /** In clock ticks since boot. It tells a process from a later one with the same pid. */
  startedAt: number;
  ageMs: number;
  user: string;
  /** As pgrep and killall match it: at most 15 characters. */
  name: string;
  commandLine: string;
  unit?: string;
}

/** Its message says why the processes cannot be listed, and follows a colon. */
export class CannotLook extends Error {}

/** The words come as input, so that no pattern is in the command line of a helper, and matches it. */
const RUN_INPUT = `words=(); while IFS= read -rd '' word; do words+=("$word"); done; exec "\${words[@]}"`;

/** Prints a head of 3 fields, and 5 for each pid of its input. A NUL ends each field. */
const DESCRIBE = `
[[ -r /proc/uptime ]] || { echo "this machine has no /proc" >&2; exit 1; }
printf '%s\\0' "$(</proc/uptime)" "$(getconf CLK_TCK)" "$(</proc/$$/stat)"
declare -A users
while read -r pid; do
  stat= status= cgroup= line=
  { IFS= read -rd '' stat </proc/$pid/stat
    IFS= read -rd '' status </proc/$pid/status
    IFS= read -rd '' cgroup </proc/$pid/cgroup
    while ((\${#line} < 4000)) && { IFS= read -rd '' word || [[ $word ]]; }; do line+="$word "; done </proc/$pid/cmdline
  } 2>/dev/null
  [[ $stat && $status =~ Uid:.[0-9]+.([0-9]+) ]] || continue
  uid=\${BASH_REMATCH[1]}
  [[ \${users[$uid]} ]] || users[$uid]=$(id -nu "$uid" 2>/dev/null)
  printf '%s\\0' "$stat" "$uid" "\${users[$uid]}" "$cgroup" "$line"
done`;

export class Processes {
  /** Over SSH, the shell that Belay looks through is among the machine's processes. */
  constructor(
    private readonly facts: HostFacts,
    private readonly isRemote: boolean,
  ) {}

  /** `argv` is a call of pgrep or pidof that prints only pids. */
  async matching(argv: string[]): Promise<Running[]> {
    const input = argv.map((word) => `${word}\0`).join("");
    const explain = (complaint: string): string => (complaint === "" ? NO_MATCH : "");
    const { output, error } = await this.facts.list({
      ...LIMITS,
      argv: inBash(RUN_INPUT),
      input,
      explain,
    });
    if (error && error !== NO_MATCH) throw new CannotLook(error);
    return this.withPids((output.match(/\d+/g) ?? []).map(Number));
  }

  /** Those that still run, in the same order. */
  async withPids(pids: number[]): Promise<Running[]> {
    if (pids.length === 0) return [];
    if (pids.length > MAX_PROCESSES) throw new CannotLook(`there are more than ${MAX_PROCESSES}`);
    const input = `${pids.join("\n")}\n`;
    const { output, error } = await this.facts.list({ ...LIMITS, argv: inBash(DESCRIBE), input });
    if (error) throw new CannotLook(error);

    const [uptime = "", ticks, ownStat = "", ...fields] = output.split("\0");
    const [own, ticksPerSecond] = [parseStat(ownStat), Number(ticks) || 100];
    const found: Running[] = [];
    for (let at = 0; at + 5 <= fields.length; at += 5) {
      const [stat = "", uid = "", user, cgroup = "", line = ""] = fields.slice(at, at + 5);
      const { pid, name, state, session, startedAt } = parseStat(stat);
      const isLooking = this.isRemote
        ? session === own.session
        : [process.pid, process.ppid].includes(pid) && BELAY_HOOK.test(line);
      // A zombie has ended already.
      if (isLooking || state === "Z") continue;
      const ageMs = Math.max(
        0,
        Math.round((parseFloat(uptime) - startedAt / ticksPerSecond) * 1000),
      );
      const commandLine = line.trim() || `[${name}]`;
      found.push({
        pid,
        startedAt,
        ageMs,
        user: user || uid,
        name,
        commandLine,
        unit: unitOf(cgroup),
      });
    }
    return found;
  }

  /** Whether the machine keeps one user's processes from another. */
  async hidesOthers(): Promise<boolean> {
    return /^(\S+ ){4}\/proc .*hidepid=(?!0|off)/m.test((await this.facts.mountTable?.()) ?? "");
  }
}

function inBash(script: string): string[] {
  return ["bash", "--norc", "-p", "-c", script];
}

/** A name may hold spaces and brackets, so the other fields are counted from its end. */
function parseStat(
  stat: string,
): Pick<Running, "pid" | "name" | "startedAt"> & { state?: string; session?: string } {
  const end = stat.lastIndexOf(")");
  const fields = stat.slice(end + 2).split(" ");
  const name = stat.slice(stat.indexOf("(") + 1, end);
  return {
    pid: parseInt(stat),
    name,
    state: fields[0],
    session: fields[3],
    startedAt: Number(fields[19]),
  };
}

/** The innermost unit, if that is a service. A login or a container is a scope. */
export function unitOf(cgroups: string): string | undefined {
  const path = (/^\d+:name=systemd:(.*)/m.exec(cgroups) ?? /^0::(.*)/m.exec(cgroups))?.[1];
  const unit = path?.split("/").findLast((it) => /\.(service|scope)$/.test(it));
  return unit?.endsWith(".service") ? unit : undefined;
}
